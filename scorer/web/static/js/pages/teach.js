// Teaches the model these pigs: guided shots, the pictures kept so far, and training.

import { request, send, told } from "../api.js";
import { createStage } from "../camera/stage.js";
import { photoInput } from "../device.js";
import { fill, h, s } from "../dom.js";
import { icon } from "../icons.js";
import { state } from "../state.js";
import { poseLabel, posePicture } from "../throws.js";
import { heading, load, plural } from "./parts.js";
import { trainingCard } from "./training.js";

const PICTURES = { touching: "oinker", stacked: "piggyback" };

export function teachPage() {
  if (state.server.demo) {
    const why = h(
      "p",
      { class: "card" },
      "The demo keeps no pictures. Run ",
      h("code", {}, "swineherd play"),
      " to teach it your own pigs.",
    );
    return { element: h("div", { class: "page slim stack" }, heading("Teach it your pigs"), why) };
  }
  const stage = createStage();
  const guide = h("section", { class: "card stack guide" });
  const gallery = h("section", { class: "stack" });
  const training = trainingCard(refresh);
  const latest = h("ul", { class: "gallery latest", "aria-label": "The latest shot" });
  const photo = photoInput(capture);
  const shutter = h(
    "button",
    { class: "primary large grow", onclick: () => capture(new Blob()) },
    icon("camera"),
    "Capture",
  );
  const shutters = h(
    "div",
    { class: "row" },
    shutter,
    h("button", { class: "large", onclick: () => photo.click() }, icon("photo"), "Photo"),
    photo,
  );
  // Posing the pigs must not score in the game that is waiting.
  const pausing =
    state.table.game?.over === false && !state.camera.paused && state.camera.has_picture;
  if (pausing) send({ type: "pause", paused: true });
  let step = null;
  let busy = false;

  async function capture(picture) {
    if (busy || !step) return;
    busy = true;
    const kept = await told(request(`/capture/${step.id}`, "POST", picture));
    if (kept) fill(latest, thumbnail(kept));
    if (kept && step.taken + 1 === step.shots) step = null;
    await refresh();
    busy = false;
  }

  async function forget(id) {
    await told(request(`/examples/${id}`, "DELETE"));
    fill(latest);
    refresh();
  }

  function refresh() {
    return load(guide, "/school", (school) => {
      const { steps, examples } = school;
      step =
        steps.find(({ id }) => id === step?.id) ??
        steps.find(({ taken, shots }) => taken < shots) ??
        steps.at(-1);
      training.show(school);
      fill(
        gallery,
        examples.length > 0 && [
          h("h2", {}, `${plural(examples.length, "picture")} to learn from`),
          h("p", { class: "muted" }, "Delete any whose boxes or poses are wrong."),
          h("ul", { class: "gallery" }, examples.map(thumbnail)),
        ],
      );
      return instructions(steps);
    });
  }

  const instructions = (steps) => [
    h(
      "div",
      { class: "row" },
      h(
        "span",
        { class: "poses" },
        (PICTURES[step.contact] ? [PICTURES[step.contact]] : step.poses.filter(Boolean)).map(
          posePicture,
        ),
      ),
      h("div", { class: "grow" }, h("h2", {}, step.title), h("p", {}, step.instruction)),
    ),
    h("progress", { max: step.shots, value: step.taken, "aria-label": "Shots taken" }),
    h(
      "p",
      { class: "muted" },
      steps.every(({ taken, shots }) => taken >= shots)
        ? "That is every shot. Now train."
        : `${step.taken} of ${step.shots} taken`,
    ),
    shutters,
    h(
      "div",
      { class: "row steps" },
      steps.map((one) =>
        h(
          "button",
          {
            "aria-pressed": `${one === step}`,
            onclick() {
              step = one;
              refresh();
            },
          },
          one.taken >= one.shots && icon("check"),
          one.title,
        ),
      ),
    ),
  ];

  function thumbnail({ id, picture, size: [width, height], pigs, contact, origin }) {
    const label = PICTURES[contact]
      ? contact
      : pigs.map(({ pose }) => poseLabel(pose) || "A pig").join(", ") || "Empty table";
    const boxes = pigs
      .filter(({ box }) => box)
      .map(({ box: [left, top, right, bottom] }) =>
        s("rect", { x: left, y: top, width: right - left, height: bottom - top }),
      );
    return h(
      "li",
      {},
      h("img", { src: picture, alt: label, loading: "lazy" }),
      s("svg", { viewBox: `0 0 ${width} ${height}` }, boxes),
      h("p", {}, label, h("small", {}, ` ${origin}`)),
      h(
        "button",
        { "aria-label": `Delete this picture: ${label}`, onclick: () => forget(id) },
        icon("bin"),
      ),
    );
  }

  refresh();
  return {
    element: h(
      "div",
      { class: "page stack" },
      heading("Teach it your pigs"),
      h(
        "div",
        { class: "columns" },
        h("div", { class: "viewfinder" }, stage.element, latest),
        h("div", { class: "stack" }, guide, training.element),
      ),
      gallery,
    ),
    update() {
      stage.update();
      training.update();
      shutter.disabled = !state.camera.has_picture;
    },
    leave() {
      stage.leave();
      if (pausing) send({ type: "pause", paused: false });
    },
  };
}
