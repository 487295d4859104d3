// The current release: its size, accuracy, sources and gates, and the trend over releases.
import { address } from "../parts/address.js";
import { get } from "../parts/api.js";
import { bar, card, h } from "../parts/dom.js";
import { count, counted, figure, methodName, percent, sentence } from "../parts/format.js";
import { sourceName } from "../parts/tags.js";
import { trend } from "../parts/trend.js";
import { REPORTS } from "./report.js";

const HELD =
  "A newer release is held back, because it lost users or accuracy. Read its report, then " +
  "trigger the DAG tcm_accept to publish it all the same.";

const tile = (value, label, hint) =>
  h("div", { class: "card tile" }, h("span", {}, label), h("b", {}, value), h("small", {}, hint));

function tiles(release) {
  const [p1, f10] = [release.p1[release.model], release.f10[release.model]];
  const crawled = count(release.crawled_users);
  return h(
    "div",
    { class: "tiles" },
    tile(count(release.users_with_suggestions), "Users with suggestions", `of ${crawled} crawled`),
    tile(count(release.tags), "Tags", `learned from ${counted(release.training_users, "user")}`),
    tile(percent(p1), "First suggestion right", "for users whose tags were hidden"),
    tile(figure(f10), "F@10", "precision and recall of ten tags"),
  );
}

function bars(values, name, format) {
  const sorted = Object.entries(values).sort(([, left], [, right]) => right - left);
  const row = ([key, value]) => [
    h("dt", {}, name(key)),
    h("dd", {}, bar(value / (sorted[0][1] || 1)), h("span", { class: "score" }, format(value))),
  ];
  return h("dl", { class: "bars" }, sorted.map(row));
}

const sources = (release) =>
  Object.keys(release.source_weights).length > 0 &&
  card(
    "Sources",
    "How well each predicts tags alone, as a share of them all.",
    bars(release.source_weights, (source) => sourceName(release, source), percent),
  );

function gate([subject, checks]) {
  const passed = checks.filter((check) => check.passed).length;
  const mark = (isPassed) => (isPassed ? "passed" : "failed");
  return h(
    "details",
    {},
    h(
      "summary",
      {},
      h("span", {}, sentence(subject)),
      h("span", { class: mark(passed === checks.length) }, `${passed} of ${checks.length}`),
    ),
    h("ul", {}, checks.map((check) => h("li", { class: mark(check.passed) }, check.name))),
  );
}

export async function render(release) {
  const releases = await get("releases");
  const notices = [...(release.reports.includes("held") ? [HELD] : []), ...release.notices];
  const name = (method) => methodName(method) + (method === release.model ? " (published)" : "");
  const reportLink = (name) =>
    h("a", { class: "button", href: address("report", { name }) }, REPORTS[name]);
  return [
    h("div", { class: "heading" }, h("h1", {}, "Current release"), release.reports.map(reportLink)),
    notices.map((notice) => h("p", { class: "notice" }, notice)),
    tiles(release),
    h(
      "div",
      { class: "columns" },
      h(
        "div",
        { class: "stack" },
        card("Accuracy", "F@10, by cross-validation.", bars(release.f10, name, figure)),
        card(
          "Trend",
          releases.length > 1
            ? "F@10 of the releases that are kept. The large dot is the current one."
            : "F@10 of each release. The line begins with the next one.",
          trend(releases, release.release),
        ),
      ),
      h(
        "div",
        { class: "stack" },
        sources(release),
        card(
          "Quality gates",
          "The checks that this release passed on its way here.",
          h("div", { class: "gates" }, Object.entries(release.gates).map(gate)),
        ),
      ),
    ),
  ];
}
