// A profile that is typed in, with suggestions and recommendations that follow the typing.
import { post } from "../parts/api.js";
import { card, empty, field, h, outlet } from "../parts/dom.js";
import { recommendations, suggestions } from "../parts/tags.js";

const PAUSE_MS = 150;

const split = (input, separator) =>
  input.value
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

async function answers(release, profile) {
  const text = [profile.description, ...profile.messages].join("\n");
  const [suggested, recommended] = await Promise.all([
    post("suggest", profile),
    post("recommend", { tags: profile.tags, text }),
  ]);
  const cards = [suggestions(release, suggested), recommendations(release, recommended)];
  return h("div", { class: "columns" }, cards);
}

export function render(release) {
  const description = h("textarea", { rows: 4, placeholder: "Who they are", "data-focus": "" });
  const messages = h("textarea", { rows: 6, placeholder: "One post a line" });
  const tags = h("input", { placeholder: "Separated by commas" });
  const follows = h("input", { placeholder: "User ids, separated by commas" });
  const result = h("div", { "aria-live": "polite" });
  const show = outlet(result);

  function update() {
    const profile = {
      description: description.value.trim(),
      messages: split(messages, "\n"),
      tags: split(tags, /[,;，；、]/),
      follows: split(follows, /[,;，；、]/),
    };
    const isBlank = Object.values(profile).every((part) => part.length === 0);
    const hint = "Tags appear here as you type, each with the words that led to it.";
    show(isBlank ? empty("Describe someone", hint) : answers(release, profile));
  }

  let timer;
  const typed = () => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  };
  const fields = h(
    "div",
    { class: "stack", oninput: typed },
    field("Description", description),
    field("Posts", messages),
    field("Tags so far", tags),
    field("Follows", follows),
  );
  update();
  return [card("A new user", "Fill in any of these. Nothing is stored.", fields), result];
}
