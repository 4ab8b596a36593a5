import { request } from "../api.js";
import { percent } from "../charts.js";
import { fill, h } from "../dom.js";
import { icon } from "../icons.js";

/** Throw or bank. Advice for an earlier moment is never left on show. */
export function createCoach() {
  const element = h("aside", { class: "coach", "aria-label": "Coach" });
  let asked = null;

  async function update({ game, options, question, sum }) {
    const moment =
      options.coach && !game.over
        ? `${game.id}/${game.version}/${question?.id}/${sum?.move}`
        : null;
    element.hidden = moment === null;
    if (moment === asked) return;
    asked = moment;
    if (moment === null) return;
    fill(
      element,
      h(
        "p",
        { class: "verdict" },
        icon("coach"),
        question ? "Answer the question first." : sum ? "Add it up first." : "Thinking…",
      ),
    );
    if (question || sum) return;
    const { advice, error } = await request("/advice").catch((refusal) => ({
      error: refusal.message,
    }));
    if (moment !== asked) return;
    if (!advice)
      return fill(element, h("small", {}, error ?? "The coach cannot work out a game this long."));
    const figure = (share, label) =>
      share !== null && h("span", {}, h("b", {}, percent(share)), ` ${label}`);
    fill(
      element,
      h(
        "p",
        { class: "verdict" },
        icon("coach"),
        h("b", { class: "grow" }, advice.text),
        figure(advice.pig_out_probability, "Pig Out"),
        figure(advice.win_probability, "to win"),
      ),
      h(
        "small",
        { class: "basis", title: advice.basis },
        `${advice.exact ? "Worked out" : "Estimated"} from Kern’s count of 6,000 throws`,
      ),
    );
  }
  return { element, update };
}
