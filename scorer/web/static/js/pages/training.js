// Starts training, shows its progress and its report, and switches between models.

import { request, told } from "../api.js";
import { isOwnComputer, recall, remember } from "../device.js";
import { h, redraw } from "../dom.js";
import { closeDialog, openDialog, sentence, toast } from "../notices.js";
import { state } from "../state.js";
import { needsALook } from "./gallery.js";
import { plural } from "./parts.js";
import { modelName, reportContent } from "./report.js";
import { secondLook } from "./second-look.js";

const size = (megabytes) => (megabytes < 1000 ? `${megabytes} MB` : `${megabytes / 1000} GB`);
const hasLessons = ({ examples }) => examples.some((one) => one.is_lesson && one.pigs.length);
const cannotInstall = ({ missing_extra, download }) => Boolean(missing_extra) && !download;

function readiness(overview) {
  if (cannotInstall(overview))
    return "This kind of computer cannot train, as PyTorch is not made for it. Another one can.";
  const doubtful = overview.examples.filter(needsALook).length;
  if (doubtful)
    return `It leaves out the ${plural(doubtful, "picture")} marked in yellow below, until you have looked.`;
  if (!hasLessons(overview)) return "Take some shots of your pigs first.";
  if (!isOwnComputer) return "Press Train on the computer that runs the game.";
  if (overview.download)
    return `The first time, it asks to download about ${size(overview.download.megabytes)}.`;
  return "It learns from your pictures, tests itself, and keeps the old model unless it helped.";
}

function askToDownload({ megabytes, disk_megabytes }, proceed) {
  const onclick = () => {
    closeDialog();
    proceed();
  };
  openDialog(
    "Download what training needs?",
    h(
      "p",
      {},
      `Training needs PyTorch and a few other libraries, once. That is about ${size(megabytes)} `,
      `from the internet, and ${size(disk_megabytes)} of disk while it installs.`,
    ),
    h("p", { class: "muted" }, "Your pictures stay here, and you can go on playing meanwhile."),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary", onclick }, "Download and train"),
      h("button", { onclick: closeDialog }, "Not now"),
    ),
  ).classList.add("narrow");
}

function doingWords({ stage, message, fraction, minutes }) {
  if (stage === "stopping") return ["Stopping…", ""];
  if (stage === "installing") return [`${message}…`, "Then it trains. You can leave this page."];
  const left = plural(Math.max(1, Math.round((1 - fraction) * minutes)), "minute");
  return [`${sentence(message.split(":")[0])}…`, `About ${left} left. You can leave this page.`];
}

function endingWords({ state: ending, stage, message }, download) {
  if (ending !== "failed") return ending === "stopped" ? message : "";
  if (stage !== "installing") return `The training failed: ${message}`;
  const again = download ? ` Train tries again, with about ${size(download.megabytes)}.` : "";
  return `${sentence(message)}. Nothing was installed, and the game is as it was.${again}`;
}

/** `refresh` fetches the overview again, and passes it to `show`. */
export function trainingCard(refresh, gallery) {
  const last = recall("training", { name: "my-pigs", minutes: 10 });
  const name = h("input", { value: last.name, maxlength: 40, required: true });
  const minutes = h(
    "select",
    {},
    [2, 5, 10, 20, 60].map((value) =>
      h("option", { value, selected: value === last.minutes }, `${value} minutes`),
    ),
  );
  const chosen = () => ({ name: name.value, minutes: Number(minutes.value) });
  const start = h("button", { class: "primary", disabled: true }, "Train");
  const field = (label, control) => h("label", { class: "field" }, h("small", {}, label), control);
  const form = h(
    "form",
    { class: "row", onsubmit: prepare, oninput: () => remember("training", chosen()) },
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
  let isLooking = false;

  async function prepare(event) {
    event.preventDefault();
    isLooking = true;
    update();
    const found = await told(request("/examples/disagreements"));
    isLooking = false;
    update();
    if (!found || !form.isConnected) return;
    if (found.examples.length) secondLook(found.examples, gallery, consent);
    else consent();
  }

  function consent() {
    const train = (install) => told(request("/training", "POST", { ...chosen(), install }));
    if (overview.download) askToDownload(overview.download, () => train(true));
    else train(false);
  }

  async function use(model) {
    if (await told(request("/model", "POST", { model })))
      toast(`Now using ${modelName(model)}.`, "note");
    await refresh();
    models.value = overview.active;
  }

  function showModels({ models: kept, active, chosen: next }) {
    const names = kept.includes(active) ? kept : [...kept, active];
    redraw(models, [names, active], () =>
      names.map((model) =>
        h(
          "option",
          { value: model, selected: model === active, disabled: !kept.includes(model) },
          model === "bundled" ? "Built-in model" : modelName(model),
        ),
      ),
    );
    nextStart.hidden = !next || next === active;
    redraw(nextStart, next, () => [
      h(
        "p",
        { class: "grow muted" },
        next && `From the next start, it will use ${modelName(next)}.`,
      ),
      h("button", { onclick: () => use(next) }, "Switch now"),
    ]);
  }

  function update() {
    const training = state.training;
    const isRunning = training.state === "running";
    form.hidden = hint.hidden = report.hidden = isRunning;
    running.hidden = !isRunning;
    progress.value = training.fraction;
    stop.disabled = training.stage === "stopping";
    const [task, more] = isRunning ? doingWords(training) : [];
    redraw(doing, [task, more], () => [task, h("small", {}, more)]);
    const words = endingWords(training, overview?.download);
    redraw(ending, words, () => words);
    if (!overview) return;
    start.disabled = isLooking || cannotInstall(overview) || !hasLessons(overview);
    const advice = isLooking ? "Looking through your pictures…" : readiness(overview);
    redraw(hint, advice, () => advice);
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
      const { report: latest, active } = found;
      redraw(report, [latest, active], () => latest && reportContent(latest, active, use));
      showModels(found);
      update();
    },
  };
}
