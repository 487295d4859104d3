// One of the workspace's reports, framed so that the explorer's navigation stays.
import { parameter } from "../parts/address.js";
import { empty, h } from "../parts/dom.js";

export const REPORTS = {
  current: "Full report",
  held: "Report of the held release",
  comparison: "Comparison of methods",
};

export function render(release) {
  const name = parameter("name") ?? "current";
  return release.reports.includes(name)
    ? h("iframe", { src: `reports/${name}.html`, title: REPORTS[name] })
    : empty("There is no such report", "The overview links to those that there are.");
}
