// A tag's page: its path, the tags below and beside it, and its correspondences by source.
import { bar, h, muted } from "./dom.js";
import { counted } from "./format.js";
import { sourceName, tagChips, tagLink } from "./tags.js";

const SHOWN_CHILDREN = 30;

const part = (title, ...children) => h("section", {}, h("h3", {}, title), children);

function correspondences(release, all) {
  const group = ([source, items]) => {
    const strongest = items[0].score || 1;
    const item = ({ correspondence, score }) =>
      h(
        "li",
        { title: `${correspondence}: ${score.toPrecision(3)}` },
        h("bdi", {}, correspondence),
        bar(score / strongest),
      );
    return h("div", {}, h("h4", {}, sourceName(release, source)), h("ol", {}, items.map(item)));
  };
  const groups = [...Map.groupBy(all, (each) => each.source)];
  return h("div", { class: "correspondences" }, groups.map(group));
}

export function explanation(release, tag, children) {
  const above = tag.path.slice(0, -1).map((name) => h("li", {}, tagLink(name)));
  const more = children.length - SHOWN_CHILDREN;
  return [
    h("ol", { class: "path", "aria-label": "Path" }, h("li", {}, "All tags"), above),
    h("h1", {}, h("bdi", {}, tag.tag)),
    muted(`Chosen by ${counted(tag.users, "crawled user")}.`),
    children.length > 0 &&
      part(
        "Narrower tags",
        tagChips(children.slice(0, SHOWN_CHILDREN)),
        more > 0 && muted(`The tree has ${more} more.`),
      ),
    tag.similar.length > 0 && part("Similar tags", tagChips(tag.similar.map((each) => each.tag))),
    part(
      "What points to it",
      tag.correspondences.length > 0
        ? correspondences(release, tag.correspondences)
        : muted("No word or neighbour's tag is characteristic of it."),
    ),
  ];
}
