// Setting the camera up: which one, whether it is mirrored, and where the area and the pen lie.

import { request, send, told } from "../api.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { confirmFirst } from "../notices.js";
import { state } from "../state.js";
import { isFilming, nextLens, startFilming, stopFilming } from "./filming.js";
import { mark } from "./marking.js";
import { createStage, REGIONS } from "./stage.js";
import { manageStreams } from "./streams.js";

const FIRST_GUESS = {
  area: { left: 0.1, top: 0.1, right: 0.9, bottom: 0.9 },
  pen: { left: 0.7, top: 0.55, right: 0.975, bottom: 0.95 },
};
const HINTS = {
  area: "Only pigs that land inside count.",
  pen: "Set both pigs down inside it to bank, hands-free.",
};

const isPaused = () => state.table.halt === "paused";

const acceptCertificate = () =>
  confirmFirst(
    "Accept this camera’s certificate?",
    "Most cameras sign their own, so nobody vouches for it. Swineherd will stop checking who " +
      "answers at this address. Accept only if it is your own camera, on your own network.",
    "Accept",
    () => told(request("/camera/certificate", "POST")),
  );

export function cameraPanel() {
  const stage = createStage();
  const sources = h("div", { class: "row" });
  const regions = h("div", { class: "regions" });
  let cameras = [];
  let marking = null;
  let choicesMade = 0;
  let listedFor = state.camera.id;

  async function list() {
    cameras = (await told(request("/cameras")))?.cameras ?? cameras;
    update();
  }

  /** The list goes back to the camera in use, until the server says that it has changed. */
  async function choose(source) {
    if (source === "browser") startFilming();
    else if (await send({ type: "camera", source })) stopFilming();
    choicesMade += 1;
    update();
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

  function sourceControls({ source, id, name, mirror, mirrored }) {
    const known = [
      ...cameras,
      { id: "browser", name: "A browser's camera" },
      { id: "none", name: "No camera" },
    ];
    const chosen = source === "browser" ? source : id;
    if (!known.some((camera) => camera.id === chosen)) {
      const unlisted = /^\d\d?$/.test(source) ? `Camera ${source}` : "The video";
      known.unshift({ id, name: name ?? unlisted });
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
          h("option", { value: camera.id, selected: camera.id === chosen }, camera.name),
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
      state.camera.state === "untrusted" &&
        h("button", { class: "primary", onclick: acceptCertificate }, "Accept its certificate…"),
      isPaused() &&
        h(
          "button",
          { class: "primary", onclick: () => send({ type: "pause", paused: false }) },
          icon("play"),
          "Resume the camera",
        ),
      isFilming()
        ? [
            h("button", { onclick: nextLens }, icon("camera"), "Switch lens"),
            h("button", { onclick: () => choose("none") }, "Stop filming"),
          ]
        : h("button", { onclick: () => startFilming() }, icon("phone"), "Use this device's camera"),
      h("button", { onclick: () => manageStreams(list) }, "Network camera…"),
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
    // Another device may have added it.
    if (listedFor !== (listedFor = camera.id)) list();
    const about = [camera.id, camera.mirror, camera.mirrored, camera.state === "untrusted"];
    redraw(sources, [cameras, about, isPaused(), isFilming(), choicesMade], () =>
      sourceControls(camera),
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
