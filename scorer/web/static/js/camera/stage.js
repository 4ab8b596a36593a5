// The live picture, with the pigs marked and what the watcher is doing.

import { h, redraw, s } from "../dom.js";
import { sentence } from "../notices.js";
import { state } from "../state.js";
import { poseLabel } from "../throws.js";
import { showVideo } from "./video.js";

const WIDTH = 1000;
const UNTRUSTED = "This camera’s certificate is not trusted. Accept it where the camera is chosen.";
export const REGIONS = { area: "Throwing area", pen: "Pen" };

/** `blank` is shown while there is no picture. */
export function createStage(blank) {
  const canvas = h("canvas", {
    width: 16,
    height: 9,
    role: "img",
    "aria-label": "The live picture",
  });
  const overlay = s("svg", { class: "overlay" });
  const status = h("p", { class: "status", role: "status" });
  const tips = h("ul", { class: "tips" });
  const nothing = h(
    "div",
    { class: "blank" },
    blank ?? h("img", { class: "asleep", src: "/static/pig.svg", alt: "" }),
  );
  const element = h("div", { class: "stage" }, canvas, overlay, status, nothing, tips);
  const height = () => (WIDTH * canvas.height) / canvas.width;
  let stopVideo = null;

  const stage = {
    element,
    overlay,
    /** A region being marked, as `{pen: region}`, drawn in place of the stored one. */
    draft: {},
    /** Where a pointer is, in fractions of the picture. */
    locate({ clientX, clientY }) {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
        overlay.getScreenCTM().inverse(),
      );
      return [x / WIDTH, y / height()].map((share) => Math.max(0, Math.min(1, share)));
    },
    update() {
      const camera = { ...state.camera, ...stage.draft };
      const live = camera.state === "live";
      if (camera.has_picture) stopVideo ??= showVideo(canvas, stage.update);
      else stage.leave();
      element.classList.toggle("dark", !camera.has_picture);
      const teaching = state.table.halt === "teaching";
      element.classList.toggle("dimmed", (camera.paused && !teaching) || !live);
      element.style.setProperty("--shape", canvas.width / canvas.height);
      overlay.setAttribute("viewBox", `0 0 ${WIDTH} ${height()}`);
      status.dataset.phase = live ? (camera.paused ? "paused" : camera.phase) : camera.state;
      const resting = teaching ? "Not scoring while you teach" : "Camera paused";
      const practising = state.table.halt === "setting_up" && camera.phase === "shown";
      const watching = practising ? "Practice throw: not counted" : camera.doing;
      const trouble = camera.state === "untrusted" ? UNTRUSTED : sentence(camera.message);
      const doing = live ? (camera.paused ? resting : watching) : trouble;
      redraw(status, doing, () => doing);
      const advice = [{ text: camera.warning }, ...camera.advice].filter(({ text }) => text);
      redraw(tips, advice, () => advice.map(tip));
      redraw(
        overlay,
        [camera.pigs, camera.ignored, camera.area, camera.pen, camera.size, height()],
        () => marks(camera, height()),
      );
    },
    leave() {
      stopVideo?.();
      stopVideo = null;
    },
  };
  return stage;
}

function tip({ name, text }) {
  const offer = name === "screen" && h("a", { href: "#/camera" }, "Mark the area");
  return h("li", {}, text, offer);
}

function marks(camera, height) {
  const scale = WIDTH / (camera.size[0] || WIDTH);
  const around = (box) => box.map((edge, n) => edge * scale + (n < 2 ? -5 : 5));
  const regions = Object.entries(REGIONS)
    .filter(([name]) => camera[name])
    .map(([name, label]) => {
      const { left, top, right, bottom } = camera[name];
      const edges = [left * WIDTH, top * height, right * WIDTH, bottom * height];
      return s(
        "g",
        { class: `region ${name}` },
        rectangle(edges),
        s("text", { x: edges[0] + 12, y: edges[3] - 12 }, label),
      );
    });
  // Of two pigs side by side, the lower one has its label below, so that the labels do not collide.
  const highest = Math.min(...camera.pigs.map(({ box }) => box[1]));
  const pigs = camera.pigs.map(({ pose, box }) => {
    const [left, top, right, bottom] = around(box);
    const below = top < 34 || (box[1] > highest && bottom < height - 34);
    const x = Math.max(70, Math.min(WIDTH - 70, (left + right) / 2));
    return s(
      "g",
      { class: "pig" },
      rectangle([left, top, right, bottom]),
      s("text", { x, y: below ? bottom + 25 : top - 10 }, poseLabel(pose)),
    );
  });
  return [
    regions,
    camera.ignored.map((box) => s("g", { class: "ignored" }, rectangle(around(box)))),
    pigs,
  ];
}

const rectangle = ([left, top, right, bottom]) =>
  s("rect", { x: left, y: top, width: right - left, height: bottom - top, rx: 12 });
