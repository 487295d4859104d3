// Shows the page that the address names. Each page is a module that exports `render(release)`.
import { get } from "./parts/api.js";
import { empty, h, problem } from "./parts/dom.js";
import { moment } from "./parts/format.js";

const NO_RELEASE = 409;

function welcome(reason) {
  const step = (...parts) => h("li", {}, parts);
  const code = (text) => h("code", {}, text);
  return empty(
    "Nothing to explore yet",
    reason,
    h(
      "ol",
      { class: "steps" },
      step("Copy a dump into ", code("inbox/"), ", or make one with ", code("tcm sample"), "."),
      step("Add an empty ", code("_SUCCESS"), " file to it, to say that it is finished."),
      step("Wait for ", code("tcm_ingest"), ", or trigger it. ", code("tcm_build"), " follows."),
    ),
    h("button", { onclick: () => location.reload() }, "Check again"),
  );
}

async function content(name) {
  try {
    const [release, page] = await Promise.all([get("release"), import(`./pages/${name}.js`)]);
    document.querySelector("#release").textContent = `Release of ${moment(release.created)}`;
    return await page.render(release);
  } catch (error) {
    return error.status === NO_RELEASE ? welcome(error.message) : problem(error);
  }
}

for (const link of document.querySelectorAll("nav a")) {
  if (link.pathname === location.pathname) link.ariaCurrent = "page";
}
const name = location.pathname.split("/").pop() || "overview";
const main = document.querySelector("main");
main.replaceChildren(h("div", { class: `page ${name}-page` }, await content(name)));
main.ariaBusy = "false";
main.querySelector("[data-focus]")?.focus();
