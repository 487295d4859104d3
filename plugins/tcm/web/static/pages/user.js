// One crawled user: what is known of them, and their suggestions.
import { parameter, remember } from "../parts/address.js";
import { get } from "../parts/api.js";
import { card, empty, h, muted, outlet } from "../parts/dom.js";
import { count, counted } from "../parts/format.js";
import { chip, chips, suggestions, tagLink } from "../parts/tags.js";

function profile(user, treeTags) {
  const tagChip = (tag) => (treeTags.has(tag) ? tagLink(tag, { class: "chip" }) : chip(tag));
  const words = user.description_words;
  return card(
    ["User ", h("bdi", {}, user.user_id)],
    `Follows ${count(user.follows)} · ${counted(user.followers, "follower")}`,
    h("h3", {}, "Their tags"),
    user.tags.length > 0 ? chips(user.tags.map(tagChip)) : muted("They have chosen none."),
    h("h3", {}, "Words of their description"),
    words.length > 0 ? chips(words.map(chip)) : muted("None that the model knows."),
  );
}

export async function render(release) {
  const treeTags = new Set((await get("tree")).map((node) => node.tag));
  const result = h("div", { "aria-live": "polite" });
  const show = outlet(result);
  const input = h("input", { "aria-label": "User id", placeholder: "User id", "data-focus": "" });

  async function found(id) {
    const user = await get("user", { id });
    return h("div", { class: "columns" }, profile(user, treeTags), suggestions(release, user));
  }

  function lookUp(id) {
    input.value = id;
    remember(id ? { id } : {});
    if (id.trim()) return show(found(id));
    const example = (id) => h("button", { class: "chip", onclick: () => lookUp(id) }, id);
    const hint = "Enter the id that they have in your dumps, or begin with one of these.";
    return show(empty("Look up a user", hint, chips(release.example_users.map(example))));
  }

  const submit = (event) => {
    event.preventDefault();
    lookUp(input.value);
  };
  await lookUp(parameter("id") ?? "");
  const button = h("button", { class: "primary" }, "Look up");
  return [h("form", { role: "search", onsubmit: submit }, input, button), result];
}
