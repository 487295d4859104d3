// F@10 over the releases, for the published model and for the commonest tags.
import { h, svg } from "./dom.js";
import { figure, methodName, moment } from "./format.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [520, 190, 40, 12, 14, 26];
const TICKS = [0, 0.5, 1];

export function trend(releases, current) {
  const series = [
    { kind: "model", name: "Published model", value: (release) => release.f10[release.model] },
    { kind: "baseline", name: methodName("popular"), value: (release) => release.f10.popular },
  ];
  const highest = Math.max(...series.flatMap(({ value }) => releases.map(value)));
  const ceiling = Math.floor(highest * 10 + 1) / 10;
  const x = (place) => LEFT + ((place + 0.5) / releases.length) * (WIDTH - LEFT - RIGHT);
  const y = (value) => TOP + (1 - value / ceiling) * (HEIGHT - TOP - BOTTOM);

  const tick = (value) => [
    svg("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, value.toFixed(2)),
  ];
  const date = (place) =>
    svg("text", { x: x(place), y: HEIGHT - 6 }, moment(releases[place].created));
  const line = ({ kind, name, value }) =>
    svg(
      "g",
      { class: kind },
      svg("polyline", { points: releases.map((release, at) => [x(at), y(value(release))]) }),
      releases.map((release, at) =>
        svg(
          "circle",
          { cx: x(at), cy: y(value(release)), r: release.release === current ? 5.5 : 3.5 },
          svg("title", {}, `${name}, ${moment(release.created)}: ${figure(value(release))}`),
        ),
      ),
    );
  const label = `F@10 by release: ${releases.map(series[0].value).map(figure).join(", ")}`;
  return h(
    "figure",
    { class: "trend" },
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
      TICKS.map((share) => tick(share * ceiling)),
      [...new Set([0, releases.length - 1])].map(date),
      series.map(line),
    ),
    h("figcaption", {}, series.map(({ kind, name }) => h("span", { class: kind }, name))),
  );
}
