// The second study: pick 3 of 15 tags, shown as a cloud or as a tree, against the clock.
import { h, table } from "./dom.js";
import { count, prominence } from "./format.js";

const VIEWS = { cloud: "Cloud", heymann: "Heymann tree", tree: "Our tree" };

function task({ layout, tags, pick }, offer) {
  const [shownAt, clicks, picked] = [performance.now(), [], new Set()];
  const ranks = tags.map((node) => node.rank).sort((left, right) => left - right);
  const report = () => offer(picked.size === pick && { clicks }, `${picked.size} of ${pick}`);

  function toggle(tag, button) {
    if (picked.size === pick && !picked.has(tag)) return;
    if (!picked.delete(tag)) picked.add(tag);
    clicks.push({ tag, seconds: (performance.now() - shownAt) / 1000 });
    button.ariaPressed = picked.has(tag);
    report();
  }

  const button = ({ tag, rank }) =>
    h(
      "button",
      {
        class: "sized",
        dir: "auto",
        "aria-pressed": false,
        "--prominence": prominence(ranks.indexOf(rank) + 1, ranks.length),
        onclick: ({ currentTarget }) => toggle(tag, currentTarget),
      },
      tag,
    );
  function branch(parent) {
    const item = (node) => h("li", {}, button(node), branch(node.tag));
    const children = tags.filter((node) => node.parent === parent);
    return children.length > 0 && h("ul", {}, children.map(item));
  }

  report();
  const content = layout === "cloud" ? tags.map(button) : branch(null);
  return h("div", { class: `picks ${layout}` }, content);
}

const seconds = (value) => `${value.toFixed(1)} s`;

const results = (views) =>
  table(
    ["View", "Judgements", "First selection", "Completion", "Mean interval", "Deselections"],
    views.map(({ view, judgements, means }) => [
      VIEWS[view],
      count(judgements),
      seconds(means.first_selection_seconds),
      seconds(means.completion_seconds),
      seconds(means.mean_interval_seconds),
      means.deselections.toFixed(2),
    ]),
  );

export const picking = {
  name: "picking",
  title: "Pick three tags",
  purpose: "Choose 3 of 15 tags, shown as a cloud or as one of two trees. Your clicks are timed.",
  instruction: "Pick the three that fit best. Click one again to take it back.",
  task,
  results,
};
