// The first study: rate each recommended tag from 1 to 5.
import { bar, h, table } from "./dom.js";
import { count, figure, methodName } from "./format.js";

const GRADES = ["Poor", "Fair", "Good", "Excellent", "Perfect"];

function task({ tags }, offer) {
  const ratings = new Map();

  function rate(tag, rating) {
    ratings.set(tag, rating);
    const isWhole = ratings.size === tags.length;
    offer(isWhole && { ratings: Object.fromEntries(ratings) }, `${ratings.size} of ${tags.length}`);
  }

  function row(tag, place) {
    const radios = GRADES.map((_, at) =>
      h("input", { type: "radio", name: `tag-${place}`, onchange: () => rate(tag, at + 1) }),
    );
    const rateByDigit = ({ key, currentTarget }) => {
      if (!/^[1-5]$/.test(key)) return;
      radios[key - 1].click();
      (currentTarget.nextElementSibling?.querySelector("input") ?? radios[key - 1]).focus();
    };
    return h(
      "div",
      { role: "radiogroup", "aria-label": tag, onkeydown: rateByDigit },
      h("bdi", {}, tag),
      radios.map((radio, at) => h("label", {}, radio, h("b", {}, at + 1), " ", GRADES[at])),
    );
  }

  offer(false, `0 of ${tags.length}`);
  return h("div", { class: "ratings" }, tags.map(row));
}

const results = (methods) =>
  table(
    ["Method", "Judgements", "", "NDCG"],
    methods.map(({ method, judgements, ndcg }) => [
      methodName(method),
      count(judgements),
      bar(ndcg),
      figure(ndcg),
    ]),
  );

export const rating = {
  name: "rating",
  title: "Rate recommendations",
  purpose: "Rate tags from 1 to 5. Several methods chose them, and you are not told which.",
  instruction: "How well does each tag fit? The keys 1 to 5 rate one and move on.",
  task,
  results,
};
