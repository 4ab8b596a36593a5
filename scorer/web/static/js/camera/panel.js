// Setting the camera up: which one, whether it is mirrored, and where the area and the pen lie.

import { request, send, told } from "../api.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { state } from "../state.js";
import { isFilming, nextLens, startFilming, stopFilming } from "./filming.js";
import { mark } from "./marking.js";
import { createStage, REGIONS } from "./stage.js";

const FIRST_GUESS = {
  area: { left: 0.1, top: 0.1, right: 0.9, bottom: 0.9 },
  pen: { left: 0.7, top: 0.55, right: 0.975, bottom: 0.95 },
};
const HINTS = {
  area: "Only pigs that land inside count.",
  pen: "Set both pigs down inside it to bank, hands-free.",
};

export function cameraPanel() {
  const stage = createStage();
  const sources = h("div", { class: "row" });
  const regions = h("div", { class: "regions" });
  let cameras = [];
  let marking = null;

  async function list() {
    cameras = (await told(request("/cameras")))?.cameras ?? cameras;
    update();
  }

  function choose(source) {
    if (source === "browser") return startFilming();
    stopFilming();
    send({ type: "camera", source });
  }

  function toggleMarking(name) {
    const was = marking?.name;
    marking?.giveUp();
    if (was === name) return;
    const giveUp = mark(stage, name, state.camera[name] ?? FIRST_GUESS[name], (region) => {
      marking = null;
      if (region) send({ type: "mark", [name]: region });
      update();
    });
    marking = { name, giveUp };
    update();
  }

  function sourceControls({ source, mirror, mirrored, paused }) {
    const known = [
      ...cameras,
      { source: "browser", name: "A browser's camera" },
      { source: "none", name: "No camera" },
    ];
    if (!known.some((camera) => camera.source === source)) {
      known.unshift({ source, name: source === "given" ? "The video" : `Camera ${source}` });
    }
    const mirrors = {
      auto: mirrored ? "Mirrored (detected)" : "Detect mirroring",
      no: "Not mirrored",
      yes: "Mirrored",
    };
    return [
      h(
        "select",
        {
          class: "grow",
          "aria-label": "Camera",
          onfocus: list,
          onchange: ({ target }) => choose(target.value),
        },
        known.map((camera) =>
          h("option", { value: camera.source, selected: camera.source === source }, camera.name),
        ),
      ),
      h(
        "select",
        {
          "aria-label": "Mirroring",
          onchange: ({ target }) => send({ type: "mark", mirror: target.value }),
        },
        Object.entries(mirrors).map(([value, text]) =>
          h("option", { value, selected: value === mirror }, text),
        ),
      ),
      paused &&
        h(
          "button",
          { class: "primary", onclick: () => send({ type: "pause", paused: false }) },
          icon("play"),
          "Resume the camera",
        ),
      isFilming()
        ? h("button", { onclick: nextLens }, icon("camera"), "Switch lens")
        : h("button", { onclick: () => startFilming() }, icon("phone"), "Use this device's camera"),
    ];
  }

  function regionControls(camera) {
    return Object.entries(REGIONS).map(([name, label]) =>
      h(
        "div",
        { class: "row" },
        h(
          "button",
          {
            "aria-pressed": `${marking?.name === name}`,
            disabled: !camera.has_picture,
            onclick: () => toggleMarking(name),
          },
          `Mark the ${label.toLowerCase()}`,
        ),
        h(
          "small",
          { class: "grow" },
          marking?.name === name
            ? "Drag on the picture, or use the arrows (Shift resizes) and Enter."
            : HINTS[name],
        ),
        camera[name] &&
          h(
            "button",
            {
              class: "quiet",
              "aria-label": `Clear the ${label.toLowerCase()}`,
              onclick: () => send({ type: "mark", [name]: null }),
            },
            icon("bin"),
          ),
      ),
    );
  }

  function update() {
    const { camera } = state;
    stage.update();
    redraw(
      sources,
      [cameras, camera.source, camera.mirror, camera.mirrored, camera.paused, isFilming()],
      () => sourceControls(camera),
    );
    redraw(regions, [camera.area, camera.pen, camera.has_picture, marking?.name], () =>
      regionControls(camera),
    );
  }

  list();
  return {
    element: h(
      "section",
      { class: "camera-panel stack", "aria-label": "Camera set-up" },
      stage.element,
      sources,
      regions,
    ),
    update,
    leave() {
      marking?.giveUp();
      stage.update = () => {}; // A late list of cameras must not start the video again.
      stage.leave();
    },
  };
}
