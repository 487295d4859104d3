// Numbers, times and names, as the pages show them.

const METHODS = {
  "tcm-plus": "TCM+",
  tcm: "TCM, as in the paper",
  popular: "Commonest tags",
  default: "Default recommender",
  tree: "Tree alone",
  cf: "Collaborative filtering",
  pmm: "Poisson mixture",
};

export const methodName = (method) => METHODS[method] ?? method;

export const count = (number) => number.toLocaleString("en");

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const figure = (number) => number.toFixed(3);

export const percent = (share) =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;

export const moment = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

/** From 1 for the most general of `total` tags to 0 for the least. */
export const prominence = (rank, total) => 1 - Math.log(rank) / Math.log(Math.max(total, 2));
