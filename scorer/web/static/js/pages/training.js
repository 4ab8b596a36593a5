// Starts training, shows its progress and its report, and switches between models.

import { request, told } from "../api.js";
import { fill, h, redraw } from "../dom.js";
import { sentence, toast } from "../notices.js";
import { state } from "../state.js";

const MEASURES = { poses: "Poses", throws: "Throws", contact: "Contact" };

/** `refresh` fetches the school's overview again, and passes it to `show`. */
export function trainingCard(refresh) {
  const name = h("input", {
    class: "grow",
    value: "my-pigs",
    maxlength: 40,
    required: true,
    "aria-label": "Name of these pigs",
  });
  const minutes = h(
    "select",
    { "aria-label": "Time to train" },
    [2, 5, 10, 20, 60].map((value) =>
      h("option", { value, selected: value === 10 }, `${value} minutes`),
    ),
  );
  const start = h("button", { class: "primary" }, "Train");
  const form = h("form", { class: "row", onsubmit: train }, name, minutes, start);
  const missing = h("p", { class: "problem" });
  const progress = h("progress", { max: 1, "aria-label": "Training" });
  const doing = h("p", { class: "grow", role: "status" });
  const running = h(
    "div",
    { class: "stack" },
    progress,
    h(
      "div",
      { class: "row" },
      doing,
      h("button", { onclick: () => told(request("/training", "DELETE")) }, "Stop"),
    ),
  );
  const outcome = h("div", { class: "stack" });
  const models = h("label", { class: "row setting" });
  let stage = state.training.state;

  function train(event) {
    event.preventDefault();
    told(request("/training", "POST", { name: name.value, minutes: Number(minutes.value) }));
  }

  async function use(model) {
    if (await told(request("/model", "POST", { model })))
      toast(`Now using the model ${model}.`, "note");
    refresh();
  }

  const score = (count) => (count?.total ? `${count.right} of ${count.total}` : "–");
  const report = ({ verdict, comparisons, notes, activated, model }) => [
    h("h3", {}, verdict),
    comparisons.map(({ title, before, after }) =>
      h(
        "table",
        { class: "records" },
        h(
          "tr",
          {},
          [title, "Right before", "Right after"].map((text) => h("th", {}, text)),
        ),
        Object.entries(MEASURES).map(([key, label]) =>
          h(
            "tr",
            {},
            h("th", {}, label),
            h("td", {}, score(before[key])),
            h("td", {}, score(after[key])),
          ),
        ),
      ),
    ),
    notes.map((note) => h("small", {}, note)),
    !activated && model && h("button", { onclick: () => use(model) }, "Use it anyway"),
  ];

  return {
    element: h(
      "section",
      { class: "card stack", "aria-label": "Training" },
      h("h2", {}, "Train"),
      missing,
      form,
      running,
      outcome,
      models,
    ),
    show(school) {
      fill(missing, school.missing_extra && h("code", {}, school.missing_extra));
      start.disabled = Boolean(school.missing_extra) || !school.examples.length;
      fill(
        models,
        h("span", { class: "grow" }, "Model in use"),
        h(
          "select",
          { onchange: ({ target }) => use(target.value) },
          school.models.map((model) =>
            h("option", { value: model, selected: model === school.active }, model),
          ),
        ),
      );
    },
    update() {
      const { training } = state;
      form.hidden = training.state === "running";
      running.hidden = !form.hidden;
      progress.value = training.fraction;
      redraw(doing, training.message, () => sentence(training.message));
      redraw(
        outcome,
        form.hidden || training,
        () =>
          !form.hidden &&
          training.state !== "idle" &&
          (training.state === "done" && training.report
            ? report(training.report)
            : h("p", {}, sentence(training.message))),
      );
      if (stage !== training.state) refresh();
      stage = training.state;
    },
  };
}
