// Guided capture: which pose to lay out next, the shutter, and how the last shot came out.

import { Refusal, request } from "../api.js";
import { photoInput } from "../device.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { sentence } from "../notices.js";
import { state } from "../state.js";
import { posePicture } from "../throws.js";
import { plural } from "./parts.js";
import { caption, snapshot } from "./snapshot.js";

const isDone = ({ taken, shots }) => taken >= shots;

function stepPicture({ poses, contact }) {
  if (!poses.length) return h("span", { class: "pose bare" });
  if (contact === "touching") return posePicture("oinker");
  return poses[0] ? posePicture(poses[0]) : ["trotter", "razorback"].map(posePicture);
}

/** `refresh` fetches the steps again. `gallery` deletes a shot, or keeps it despite a warning. */
export function createGuide(refresh, gallery) {
  const task = h("div", { class: "task" });
  const result = h("div", { class: "result", role: "status" });
  const picker = h("div", { class: "steps", role: "group", "aria-label": "Poses to show" });
  const suggestions = h("section", {
    class: "card stack suggestions",
    "aria-label": "Worth teaching",
    hidden: true,
  });
  const photo = photoInput(capture);
  const shutter = h(
    "button",
    { class: "primary large grow", onclick: () => capture(new Blob()) },
    icon("camera"),
    "Capture",
  );
  const upload = h(
    "button",
    { class: "large", onclick: () => photo.click() },
    icon("photo"),
    "Photo",
  );
  const buttons = new Map();
  let steps = [];
  let examples = [];
  let suggested = [];
  let chosen = null;
  let last = {};
  let busy = false;

  /** None once every shot is taken, so that no further one is filed under a step by accident. */
  const current = () => steps.find(({ id }) => id === chosen) ?? next();
  const next = () =>
    [...suggested.map(({ step }) => steps.find(({ id }) => id === step)), ...steps].find(
      (one) => !isDone(one),
    );

  function choose(id) {
    chosen = id;
    if (examples.some((shot) => shot.id === last.id && !shot.warning)) last = {};
    draw();
  }

  async function capture(picture) {
    const step = current();
    if (busy || !step) return;
    [busy, chosen] = [true, step.id];
    draw();
    try {
      last = { id: (await request(`/capture/${step.id}`, "POST", picture)).id };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      last = { refusal: error.message };
    } finally {
      await refresh();
      busy = false;
      draw();
    }
  }

  function instruction(step) {
    const words = (title, text) => h("div", {}, h("h2", {}, title), h("p", {}, text));
    if (!step) {
      return [
        h("span", { class: "poses done" }, icon("check")),
        words("That is every shot!", "Now press Train. To add more shots, pick a pose below."),
      ];
    }
    return [h("span", { class: "poses" }, stepPicture(step)), words(step.title, step.instruction)];
  }

  function outcome(step, shot) {
    if (busy) return h("p", { class: "muted" }, "Looking for the pigs…");
    if (last.refusal) return h("p", { class: "warning" }, sentence(last.refusal));
    const counted = steps.find(({ id }) => id === shot?.note) ?? step;
    const count = counted && `${counted.title}: ${counted.taken} of ${counted.shots} taken`;
    if (!shot) {
      const noCamera = !state.camera.has_picture && "There is no camera picture, so use Photo.";
      return h("p", {}, count, h("small", {}, noCamera));
    }
    return [
      snapshot(shot, `The latest shot: ${caption(shot)}`),
      shot.warning
        ? h(
            "div",
            { class: "stack" },
            h("p", { class: "warning" }, shot.warning),
            h(
              "div",
              { class: "row" },
              h("button", { onclick: () => gallery.discard(shot) }, "Delete it"),
              h("button", { onclick: () => gallery.vouchFor(shot) }, "Keep it"),
            ),
          )
        : h("p", {}, h("b", {}, "Got it!"), h("small", {}, count)),
    ];
  }

  function stepButton(step, pressed) {
    if (!buttons.has(step.id)) {
      buttons.set(step.id, h("button", { onclick: () => choose(step.id) }));
      picker.append(buttons.get(step.id));
    }
    const button = buttons.get(step.id);
    const dots = Array.from({ length: step.shots }, (_, n) =>
      h("i", { class: n < step.taken && "on" }),
    );
    button.setAttribute("aria-pressed", pressed);
    button.setAttribute("aria-label", `${step.title}, ${step.taken} of ${step.shots}`);
    redraw(button, step, () => [
      h("span", { class: "poses" }, stepPicture(step)),
      h("span", { class: "name" }, step.title),
      h("span", { class: "dots" }, dots),
    ]);
  }

  function suggestion({ step: id, text, asked, corrected, taken, shots }) {
    const why = [
      asked > 0 && plural(asked, "question"),
      corrected > 0 && plural(corrected, "correction"),
    ];
    const step = steps.find((one) => one.id === id);
    return h(
      "div",
      { class: "row" },
      h("span", { class: "poses" }, stepPicture(step)),
      h(
        "p",
        { class: "grow" },
        text,
        h("small", {}, `${why.filter(Boolean).join(" and ")} in your recent games`),
      ),
      taken >= shots
        ? h("p", { class: "done" }, "Done. Now press Train.")
        : h("button", { onclick: () => choose(id) }, `Show it ${step.title}`),
    );
  }

  function draw() {
    if (!steps.length) return;
    const step = current();
    const shot = examples.find(({ id }) => id === last.id);
    const { has_picture } = state.camera;
    shutter.disabled = !step || !has_picture;
    upload.disabled = !step;
    redraw(task, step?.id ?? null, () => instruction(step));
    redraw(result, [busy, last, shot, step, steps, has_picture], () => outcome(step, shot));
    for (const one of steps) stepButton(one, one === step);
  }

  return {
    element: h(
      "section",
      { class: "card stack guide", "aria-label": "Guided shots" },
      task,
      h("div", { class: "row shutters" }, shutter, upload, photo),
      result,
    ),
    picker,
    suggestions,
    choose,
    update: draw,
    show(overview) {
      const before = current();
      ({ examples, suggestions: suggested } = overview);
      steps = overview.steps.map((step) => {
        const more = suggested.find((one) => one.step === step.id);
        return more ? { ...step, shots: step.taken - more.taken + more.shots } : step;
      });
      suggestions.hidden = !suggested.length;
      redraw(suggestions, suggested, () => suggested.map(suggestion));
      const at = steps.findIndex(({ id }) => id === before?.id);
      if (before && !isDone(before) && isDone(steps[at]))
        chosen = steps.slice(at).find((one) => !isDone(one))?.id;
      draw();
    },
  };
}
