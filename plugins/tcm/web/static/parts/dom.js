// Building elements. A string always becomes a text node, so data is never read as markup.

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

export const h = (name, attributes = {}, ...children) =>
  build(document.createElement(name), attributes, children);

export const svg = (name, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

export const muted = (...text) => h("p", { class: "muted" }, text);

export const card = (title, hint, ...children) =>
  h("section", { class: "card" }, h("h2", {}, title), hint && muted(hint), children);

export const empty = (title, hint, ...children) =>
  h("div", { class: "empty" }, h("h2", {}, title), muted(hint), children);

export const field = (label, input) => h("label", { class: "field" }, label, input);

export const problem = (error) => h("p", { class: "notice", role: "alert" }, error.message);

export const bar = (share) => h("span", { class: "bar", "--share": share });

export const table = (headings, rows) =>
  h(
    "table",
    {},
    h("thead", {}, h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))))),
  );

/** A function that fills `element` with what a promise gives. Only the latest one is shown. */
export function outlet(element) {
  let latest;
  return async (content) => {
    latest = content;
    element.ariaBusy = "true";
    const children = await Promise.resolve(content).catch(problem);
    if (latest !== content) return;
    fill(element, children);
    element.ariaBusy = "false";
  };
}
