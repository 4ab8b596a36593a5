// The last training: whether it helped, and the same unseen photos before and after.

import { h } from "../dom.js";
import { plural } from "./parts.js";

const TESTS = {
  held_out: "Your pictures that it had never seen",
  own: "The pictures that it learnt from",
  general: "Other pigs and tables",
};
const MARKS = { right: "Right", asked: "Right, but it would ask", wrong: "Wrong" };
const CHANGES = { better: "Better", worse: "Worse", same: "No change" };

/** As in "my-pigs, training 2". */
export const modelName = (model) =>
  model === "bundled" ? "the built-in model" : model.replace(/@(\d+)$/, ", training $1");

function numbers(comparisons) {
  const cell = ({ poses, errors, questions }) =>
    h(
      "td",
      {},
      plural(errors, "mistake"),
      questions > 0 && h("small", {}, plural(questions, "question")),
      poses?.total > 0 && h("small", {}, `${poses.right} of ${poses.total} poses right`),
    );
  const header = (text, scope) => h("th", { scope }, text);
  return h(
    "table",
    { class: "numbers" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        ["Tested on", "Before", "After"].map((text) => header(text, "col")),
      ),
    ),
    h(
      "tbody",
      {},
      comparisons.map(({ basis, before, after }) =>
        h("tr", {}, header(TESTS[basis], "row"), cell(before), cell(after)),
      ),
    ),
  );
}

/** The server draws them on one sheet, with a row of two for each photo. */
function beforeAndAfter({ unseen, model }) {
  const sheet = `/api/training/picture?${new URLSearchParams({ model })}`;
  const side = (when, { read, mark }, row, column) =>
    h(
      "figure",
      {},
      h(
        "span",
        { class: "snapshot" },
        h("img", {
          src: sheet,
          alt: "",
          style: { width: "200%", left: `${-100 * column}%`, top: `${-100 * row}%` },
        }),
      ),
      h("figcaption", {}, `${when}: ${read}`, h("small", { class: mark }, MARKS[mark])),
    );
  return [
    h("h3", {}, "Photos that it had never seen"),
    h(
      "ul",
      { class: "before-after" },
      unseen.map(({ truth, before, after, change }, row) =>
        h(
          "li",
          {},
          h("p", {}, h("b", { class: change }, `${CHANGES[change]}. `), `It shows: ${truth}`),
          side("Before", before, row, 0),
          side("After", after, row, 1),
        ),
      ),
    ),
  ];
}

function whichModel({ model, summary }, active, use) {
  if (model === active)
    return h("p", {}, `The game is now using the new model: ${modelName(model)}.`);
  return h(
    "div",
    { class: "row" },
    h("p", { class: "grow" }, `The game is using ${modelName(active)}, not the new one.`),
    h(
      "button",
      { onclick: () => use(model) },
      summary.result === "better" ? "Use the new one" : "Use it anyway",
    ),
  );
}

export const reportContent = (last, active, use) => [
  h(
    "h2",
    { class: last.summary.result },
    h("small", {}, "The last training"),
    last.summary.headline,
  ),
  h("p", {}, last.summary.detail),
  whichModel(last, active, use),
  h("p", {}, h("b", {}, "What next? "), last.summary.advice),
  last.unseen?.length > 0 && beforeAndAfter(last),
  h("details", {}, h("summary", {}, "The numbers"), numbers(last.comparisons)),
];
