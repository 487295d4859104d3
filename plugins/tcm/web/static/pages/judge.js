// The two studies and their results. A study's `task(trial, offer)` draws a trial, and calls
// `offer(answer, progress)` at each change, with an answer once there is a whole one.
import { address } from "../parts/address.js";
import { get, post } from "../parts/api.js";
import { card, field, fill, h, muted, outlet, problem } from "../parts/dom.js";
import { counted } from "../parts/format.js";
import { picking } from "../parts/picking.js";
import { rating } from "../parts/rating.js";
import { chip, chips } from "../parts/tags.js";

const subjectCard = ({ text, tags }, isOwn) =>
  card(
    "To be tagged",
    isOwn ? "Your text." : "A crawled profile: its words, commonest first.",
    text && h("blockquote", { dir: "auto" }, text),
    tags.length > 0 && [h("h3", {}, "Tags so far"), chips(tags.map(chip))],
  );

export async function render() {
  const view = h("div", { class: "stack" });
  const show = outlet(view);
  const ownText = h("textarea", { rows: 3, placeholder: "Leave empty for a crawled profile" });
  const trouble = h("div");
  let saved = 0;

  /** A button whose failure is shown beside the work, which is not lost. */
  function action(label, kind, act) {
    const onclick = async ({ currentTarget: button }) => {
      button.disabled = true;
      fill(trouble, await act().catch(problem));
      button.disabled = false;
    };
    return h("button", { class: kind, onclick }, label);
  }

  async function begin(study, text = "") {
    const trial = await post(`judge/${study.name}`, { text });
    let answer;
    const progress = h("span", { class: "muted", role: "status" });
    const save = action("Save", "primary", async () => {
      await post(`judge/${study.name}/${trial.trial}`, answer);
      saved += 1;
      await (text ? home() : begin(study));
    });
    const task = study.task(trial, (whole, done) => {
      answer = whole;
      save.disabled = !whole;
      progress.textContent = done;
    });
    const skip = !text && action("Skip", "quiet", () => begin(study));
    const footer = h("div", { class: "heading" }, progress, skip, save);
    await show([
      heading(study.title, action("Finish", "", home)),
      h(
        "div",
        { class: "trial" },
        subjectCard(trial.subject, Boolean(text)),
        card("Your judgement", study.instruction, task, footer),
      ),
    ]);
    task.querySelector("input, button").focus();
  }

  function heading(title, button) {
    const tally = h("span", { class: "passed" }, `${counted(saved, "judgement")} saved`);
    return h("div", { class: "heading" }, h("h1", {}, title), saved > 0 && tally, button);
  }

  function studyCard(study, results) {
    const href = address("api/judge/export", { study: study.name });
    return card(
      study.title,
      study.purpose,
      results.length > 0 ? study.results(results) : muted("No judgements yet. Be the first."),
      h(
        "div",
        { class: "actions" },
        action("Start", "primary", () => begin(study, ownText.value.trim())),
        results.length > 0 && h("a", { class: "button", href, download: "" }, "Export CSV"),
      ),
    );
  }

  async function home() {
    const results = await get("judge/results");
    const cards = [rating, picking].map((study) => studyCard(study, results[study.name]));
    await show([
      heading("Judge for yourselves"),
      h("div", { class: "columns" }, cards),
      field("A text of your own to judge tags for. It is not stored.", ownText),
    ]);
  }

  await home();
  return [view, trouble];
}
