// Starts training, shows its progress and its report, and switches between models.

import { request, told } from "../api.js";
import { h, redraw } from "../dom.js";
import { sentence, toast } from "../notices.js";
import { state } from "../state.js";
import { needsALook } from "./gallery.js";
import { plural } from "./parts.js";

const TESTS = {
  held_out: "Your pictures that it had never seen",
  own: "The pictures that it learnt from",
  general: "Other pigs and tables",
};

const modelName = (model) => (model === "bundled" ? "the built-in model" : model);

function numbers(comparisons) {
  const cell = ({ poses, errors }) =>
    h(
      "td",
      {},
      plural(errors, "mistake"),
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

function readiness({ examples, missing_extra }) {
  if (missing_extra) {
    return [
      "Training needs a larger download, once. On the computer that runs the game, type ",
      h("code", {}, missing_extra.split("\n").at(-1).trim()),
    ];
  }
  const doubtful = examples.filter(needsALook).length;
  if (doubtful) return `First look at the picture${doubtful > 1 ? "s" : ""} marked in yellow below.`;
  if (!examples.some(({ pigs }) => pigs.length)) return "Take some shots of your pigs first.";
  return "It learns from your pictures, tests itself, and keeps the old model if that was better.";
}

/** `refresh` fetches the overview again, and passes it to `show`. */
export function trainingCard(refresh) {
  const name = h("input", { value: "my-pigs", maxlength: 40, required: true });
  const minutes = h(
    "select",
    {},
    [2, 5, 10, 20, 60].map((value) =>
      h("option", { value, selected: value === 10 }, `${value} minutes`),
    ),
  );
  const start = h("button", { class: "primary", disabled: true }, "Train");
  const field = (label, control) => h("label", { class: "field" }, h("small", {}, label), control);
  const form = h(
    "form",
    { class: "row", onsubmit: train },
    field("Name of these pigs", name),
    field("Time to train", minutes),
    start,
  );
  const hint = h("p", { class: "muted" });
  const progress = h("progress", { max: 1, "aria-label": "Training" });
  const doing = h("p", { class: "grow", role: "status" });
  const stop = h("button", { onclick: () => told(request("/training", "DELETE")) }, "Stop");
  const running = h("div", { class: "stack" }, h("div", { class: "row" }, doing, stop), progress);
  const ending = h("p", { class: "problem", role: "status" });
  const models = h("select", { onchange: () => use(models.value) });
  const nextStart = h("div", { class: "row" });
  const report = h("section", { class: "card stack report", "aria-label": "The last training" });
  let overview = null;

  function train(event) {
    event.preventDefault();
    told(request("/training", "POST", { name: name.value, minutes: Number(minutes.value) }));
  }

  async function use(model) {
    if (await told(request("/model", "POST", { model })))
      toast(`Now using ${modelName(model)}.`, "note");
    await refresh();
    models.value = overview.active;
  }

  function whichModel({ model, summary }, active) {
    if (model === active) return h("p", {}, `The game is now using the new model, ${model}.`);
    return h(
      "div",
      { class: "row" },
      h("p", { class: "grow" }, `The game is using ${modelName(active)}, not the new ${model}.`),
      h(
        "button",
        { onclick: () => use(model) },
        summary.result === "worse" ? "Use it anyway" : "Use the new one",
      ),
    );
  }

  const reportContent = (last, active) => [
    h("h2", { class: last.summary.result }, h("small", {}, "The last training"), last.summary.headline),
    h("p", {}, last.summary.detail),
    whichModel(last, active),
    h("p", {}, h("b", {}, "What next? "), last.summary.advice),
    h("details", {}, h("summary", {}, "The numbers"), numbers(last.comparisons)),
  ];

  function showModels({ models: kept, active, chosen }) {
    const names = kept.includes(active) ? kept : [...kept, active];
    redraw(models, [names, active], () =>
      names.map((model) =>
        h(
          "option",
          { value: model, selected: model === active, disabled: !kept.includes(model) },
          model === "bundled" ? "Built-in model" : model,
        ),
      ),
    );
    nextStart.hidden = !chosen || chosen === active;
    redraw(nextStart, chosen, () => [
      h("p", { class: "grow muted" }, `From the next start, it will use ${modelName(chosen)}.`),
      h("button", { onclick: () => use(chosen) }, "Switch now"),
    ]);
  }

  function update() {
    const training = state.training;
    const isRunning = training.state === "running";
    form.hidden = hint.hidden = report.hidden = isRunning;
    running.hidden = !isRunning;
    progress.value = training.fraction;
    const left = Math.max(1, Math.round((1 - training.fraction) * training.minutes));
    const task = training.message.split(":")[0];
    redraw(doing, [task, left], () => [
      `${sentence(task)}…`,
      h("small", {}, `About ${plural(left, "minute")} left. You can leave this page.`),
    ]);
    const words = {
      failed: `The training failed: ${training.message}`,
      stopped: training.message,
    }[training.state];
    redraw(ending, words ?? "", () => words);
  }

  return {
    element: h(
      "div",
      { class: "training" },
      h(
        "section",
        { class: "card stack", "aria-label": "Train" },
        h("h2", {}, "Train"),
        hint,
        form,
        running,
        ending,
        h("label", { class: "row setting in-use" }, h("span", {}, "Model in use"), models),
        nextStart,
      ),
      report,
    ),
    update,
    show(found) {
      overview = found;
      const { examples, missing_extra, active } = found;
      start.disabled = Boolean(missing_extra) || !examples.some(({ pigs }) => pigs.length);
      redraw(hint, [examples.length, examples.filter(needsALook).length, missing_extra], () =>
        readiness(found),
      );
      redraw(report, [found.report, active], () => found.report && reportContent(found.report, active));
      showModels(found);
    },
  };
}
