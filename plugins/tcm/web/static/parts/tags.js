// Tags as links, and an answer of the API as a list with its evidence.
import { address } from "./address.js";
import { bar, card, h, muted } from "./dom.js";
import { figure, percent, sentence } from "./format.js";

const RECOMMENDER_SOURCES = { tag: "goes with", text: "text" };

export const tagLink = (tag, attributes = {}) =>
  h("a", { href: address("tree", { tag }), "data-tag": tag, dir: "auto", ...attributes }, tag);

export const chips = (children) => h("div", { class: "chips" }, children);

export const chip = (text) => h("span", { class: "chip", dir: "auto" }, text);

export const tagChips = (tags) => chips(tags.map((tag) => tagLink(tag, { class: "chip" })));

export const sourceName = (release, source) =>
  sentence(release.source_titles[source] ?? RECOMMENDER_SOURCES[source] ?? source);

function evidence(release, parts) {
  const word = (part) =>
    h("bdi", { title: `Contributes ${figure(part.contribution)}` }, part.correspondence);
  return [...Map.groupBy(parts, (part) => part.source)].map(([source, group]) =>
    h("span", {}, sourceName(release, source), ": ", group.map(word)),
  );
}

function remarks({ reason, unknown_ids: ids = [], unknown_tags: tags = {} }) {
  const hint = (nearest) => (nearest.length ? ` The nearest: ${nearest.join(", ")}.` : "");
  return [
    reason,
    ids.length > 0 && `Not in the crawl: ${ids.join(", ")}.`,
    ...Object.entries(tags).map(([tag, near]) => `“${tag}” is not a known tag.${hint(near)}`),
  ].map((remark) => remark && muted(remark));
}

function ranked(release, answer, isProbability) {
  const full = isProbability ? 1 : answer.suggestions[0]?.score || 1;
  const item = ({ tag, score, evidence: parts }) =>
    h(
      "li",
      {},
      tagLink(tag),
      bar(score / full),
      h("span", { class: "score" }, isProbability ? percent(score) : figure(score)),
      h("div", { class: "evidence" }, evidence(release, parts)),
    );
  return [remarks(answer), h("ol", { class: "ranked" }, answer.suggestions.map(item))];
}

export function suggestions(release, answer) {
  // The paper's scores sum to 1 over all tags: they are not the chance of choosing one.
  const isProbability = release.model !== "tcm";
  const hint = isProbability
    ? "How likely they are to choose each, and why."
    : "Each tag's score, and the evidence for it.";
  return card("Suggestions", hint, ranked(release, answer, isProbability));
}

export const recommendations = (release, answer) =>
  card("Recommendations", "What to offer next while they tag.", ranked(release, answer, false));
