// The hierarchy, with size showing rank, beside the page of the selected tag.
import { parameter, remember } from "../parts/address.js";
import { get } from "../parts/api.js";
import { h, muted, outlet } from "../parts/dom.js";
import { explanation } from "../parts/explanation.js";
import { counted, prominence } from "../parts/format.js";
import { Outline } from "../parts/outline.js";
import { tagLink } from "../parts/tags.js";

const CLOUD_TAGS = 60;
const FEW_TAGS = 100; // A tree this small begins open.
const SETTLE_MS = 80; // A held arrow key does not ask for every tag that it passes.

function introduction(nodes) {
  const link = ({ tag, rank }) =>
    tagLink(tag, { class: "sized", "--prominence": prominence(rank, CLOUD_TAGS) });
  const general = nodes.filter((node) => node.rank <= CLOUD_TAGS);
  return [
    h("h1", {}, "The most general tags"),
    muted("The larger a tag, the more general it is. Choose one to see what the model learned."),
    h("div", { class: "cloud" }, general.map(link)),
  ];
}

export async function render(release) {
  const nodes = await get("tree");
  const panel = h("article", { class: "card", onclick: followLink });
  const showInPanel = outlet(panel);
  let timer;
  const outline = new Outline(nodes, (tag) => {
    clearTimeout(timer);
    timer = setTimeout(() => showInPanel(page(tag)), SETTLE_MS);
  });
  const status = h("span", { class: "muted", role: "status" });
  const search = h("input", {
    type: "search",
    placeholder: "Search tags",
    "aria-label": "Search tags",
    "data-focus": "",
    oninput: find,
    onkeydown: (event) => {
      if (event.isComposing) return; // The keys are choosing Chinese characters.
      const best = event.key === "Enter" && find()[0];
      if (best) go(best);
      if (best || event.key === "ArrowDown") outline.element.focus();
    },
  });

  function find() {
    const matches = outline.search(search.value);
    const found = search.value.trim() ? `${matches.length} of ` : "";
    status.textContent = found + counted(nodes.length, "tag");
    return matches;
  }

  async function page(name) {
    remember({ tag: name });
    const tag = await get("tag", { name });
    return explanation(release, tag, outline.childrenOf(tag.tag));
  }

  function go(tag) {
    outline.show(tag);
    return showInPanel(page(tag));
  }

  function followLink(event) {
    const tag = event.target.closest("a")?.dataset.tag;
    if (!tag || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (search.value) {
      search.value = "";
      find();
    }
    go(tag);
    outline.element.focus();
  }

  find();
  outline.openAll(nodes.length <= FEW_TAGS);
  await (parameter("tag") ? go(parameter("tag")) : showInPanel(introduction(nodes)));
  const button = (label, isOpen) =>
    h("button", { class: "quiet", onclick: () => outline.openAll(isOpen) }, label);
  const tools = [status, button("Expand all", true), button("Collapse all", false)];
  return [
    h("aside", { class: "card" }, search, h("div", { class: "heading" }, tools), outline.element),
    panel,
  ];
}
