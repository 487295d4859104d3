// A tree that can be searched, folded and walked with the keys.
// Only the rows in view are in the document, so its size does not matter.
import { fill, h } from "./dom.js";
import { count, prominence } from "./format.js";

const ROW_PIXELS = 32;
const SPARE_ROWS = 10;

const fold = (text) => text.normalize("NFKC").toLowerCase().trim();

/** The API's nodes, which come depth first, linked to each other. */
function linked(nodes) {
  const byTag = new Map();
  for (const [place, node] of nodes.entries()) {
    const above = byTag.get(node.parent);
    byTag.set(node.tag, { ...node, id: `node-${place}`, key: fold(node.tag), above, children: 0 });
    if (above) above.children += 1;
  }
  return byTag;
}

function* ancestors(node) {
  for (let above = node.above; above; above = above.above) yield above;
}

export class Outline {
  #byTag;
  #nodes;
  #onSelect;
  #rows = [];
  #open = new Set();
  #matches = null; // a Set, while there is a search
  #openBeforeSearch;
  #selected;
  #canvas = h("div", { role: "presentation" });

  constructor(nodes, onSelect) {
    this.#byTag = linked(nodes);
    this.#nodes = [...this.#byTag.values()];
    this.#onSelect = onSelect;
    const events = { onscroll: () => this.#draw(), onkeydown: (event) => this.#press(event) };
    const attributes = { class: "outline", role: "tree", "aria-label": "Tags", tabindex: 0 };
    this.element = h("div", { ...attributes, ...events }, this.#canvas);
    new ResizeObserver(() => this.#reveal()).observe(this.element);
    this.#list();
  }

  openAll(isOpen) {
    this.#open = new Set(isOpen ? this.#nodes : []);
    this.#list();
  }

  /** Show the tags that hold `text`, and those above them. Returns the matches, best first. */
  search(text) {
    const key = fold(text);
    const matches = key ? this.#nodes.filter((node) => node.key.includes(key)) : [];
    if (!this.#matches) this.#openBeforeSearch = this.#open;
    this.#matches = key ? new Set(matches) : null;
    this.#open = key ? new Set() : this.#openBeforeSearch;
    for (const node of key ? matches : [this.#selected]) if (node) this.#openAbove(node);
    this.element.scrollTop = 0;
    this.#list();
    if (!key) this.#reveal();
    const order = (node) => (node.key === key ? 0 : node.rank);
    return matches.sort((left, right) => order(left) - order(right)).map((node) => node.tag);
  }

  /** Mark a tag, and bring it into view. */
  show(tag) {
    this.#selected = this.#byTag.get(tag);
    if (this.#selected) this.#openAbove(this.#selected);
    this.#list();
    this.#reveal();
  }

  childrenOf(tag) {
    return this.#nodes.filter((node) => node.parent === tag).map((node) => node.tag);
  }

  #openAbove(node) {
    for (const above of ancestors(node)) this.#open.add(above);
  }

  #toggle(node) {
    if (!this.#open.delete(node)) this.#open.add(node);
    this.#list();
  }

  #select(node) {
    if (!node) return;
    this.#selected = node;
    this.#reveal();
    this.#onSelect(node.tag);
  }

  #list() {
    const wanted = new Set();
    for (const match of this.#matches ?? []) {
      for (let node = match; node && !wanted.has(node); node = node.above) wanted.add(node);
    }
    // A search hides what neither leads to a match nor lies below one.
    const [shown, belowMatch] = [new Set(), new Set()];
    for (const node of this.#nodes) {
      const { above } = node;
      if (above && !(shown.has(above) && this.#open.has(above))) continue;
      if (this.#matches?.has(above) || belowMatch.has(above)) belowMatch.add(node);
      if (!this.#matches || wanted.has(node) || belowMatch.has(node)) shown.add(node);
    }
    this.#rows = [...shown];
    this.#canvas.style.height = `${this.#rows.length * ROW_PIXELS}px`;
    this.#draw();
  }

  #reveal() {
    const { scrollTop, clientHeight } = this.element;
    const top = this.#rows.indexOf(this.#selected) * ROW_PIXELS;
    const nearest = Math.min(top, Math.max(top + ROW_PIXELS - clientHeight, scrollTop));
    const isJump = Math.abs(nearest - scrollTop) > ROW_PIXELS;
    if (top >= 0) this.element.scrollTop = isJump ? top - clientHeight / 2 : nearest;
    this.#draw();
  }

  #draw() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const last = Math.ceil((scrollTop + clientHeight) / ROW_PIXELS) + SPARE_ROWS;
    const rows = this.#rows.slice(first, last);
    fill(this.#canvas, rows.map((node, place) => this.#row(node, first + place)));
    this.element.setAttribute("aria-activedescendant", this.#selected?.id ?? "");
  }

  #row(node, place) {
    const click = ({ target }) => {
      const isTwisty = target.matches(".twisty");
      if (isTwisty || !this.#open.has(node) || node === this.#selected) this.#toggle(node);
      if (!isTwisty) this.#select(node);
    };
    return h(
      "div",
      {
        id: node.id,
        role: "treeitem",
        "aria-label": node.tag,
        "aria-level": node.depth,
        "aria-selected": node === this.#selected,
        "aria-expanded": node.children ? this.#open.has(node) : undefined,
        "--top": `${place * ROW_PIXELS}px`,
        "--height": `${ROW_PIXELS}px`,
        "--depth": node.depth - 1,
        "--prominence": prominence(node.rank, this.#nodes.length),
        onclick: click,
      },
      h("span", { class: "twisty" }),
      h(this.#matches?.has(node) ? "mark" : "span", { class: "sized", dir: "auto" }, node.tag),
      h("small", { title: "Users with this tag" }, count(node.users)),
    );
  }

  #press(event) {
    const [node, rows] = [this.#selected, this.#rows];
    const place = rows.indexOf(node);
    const isOpen = node?.children > 0 && this.#open.has(node);
    const action = {
      ArrowDown: () => this.#select(rows[place + 1]),
      ArrowUp: () => this.#select(rows[place - 1]),
      Home: () => this.#select(rows[0]),
      End: () => this.#select(rows.at(-1)),
      ArrowRight: () => (isOpen ? this.#select(rows[place + 1]) : this.#toggle(node)),
      ArrowLeft: () => (isOpen ? this.#toggle(node) : this.#select(node?.above)),
      Enter: () => this.#toggle(node),
    }[event.key];
    if (!action || event.altKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
}
