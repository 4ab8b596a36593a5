// A kept picture, zoomed in on its pigs, with their boxes.

import { h } from "../dom.js";
import { poseLabel } from "../throws.js";

const SHAPE = 3 / 2;
const RETRY_MS = 3000;
const percent = (part, whole) => `${(100 * part) / whole}%`;

/** The part of the picture to show, as left, top, width and height. */
function view(boxes, [width, height]) {
  const edges = (side) => boxes.map((box) => box[side]);
  const [left, top, right, bottom] = boxes.length
    ? [0, 1, 2, 3].map((side) => (side < 2 ? Math.min : Math.max)(...edges(side)))
    : [0, 0, width, height];
  const margin = Math.max(0, ...boxes.map((box) => 0.7 * (box[2] - box[0])));
  const whole = Math.max(width, height * SHAPE);
  const across = Math.min(whole, Math.max(right - left + margin, (bottom - top + margin) * SHAPE));
  const start = (middle, span, limit) =>
    span > limit ? (limit - span) / 2 : Math.max(0, Math.min(middle - span / 2, limit - span));
  const down = across / SHAPE;
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return [start(x, across, width), start(y, down, height), across, down];
}

export function snapshot({ picture, size, pigs, mirrored }, alt, only = null) {
  const boxes = (only === null ? pigs : [pigs[only]]).map(({ box }) => box).filter(Boolean);
  const [x, y, across, down] = view(boxes, size);
  const placed = ([left, top, right, bottom]) => ({
    left: percent(left - x, across),
    top: percent(top - y, down),
    width: percent(right - left, across),
    height: percent(bottom - top, down),
  });
  return h(
    "span",
    { class: "snapshot" },
    h("img", {
      class: mirrored && "mirrored",
      src: picture,
      alt,
      loading: "lazy",
      // As when the server is being restarted.
      onerror: ({ target }) =>
        setTimeout(() => target.isConnected && (target.src = picture), RETRY_MS),
      style: placed([0, 0, ...size]),
    }),
    boxes.map((box) => h("span", { class: "box", style: placed(box) })),
  );
}

/** What an example is said to show, from left to right. */
export function caption({ pigs, contact, pair, note, origin, no_throw }) {
  if (no_throw) return "Not a throw";
  if (!pigs.length) return "No pigs";
  if (pair) return pair.map(poseLabel).join(" and ");
  if (contact === "touching") return "Touching";
  if (contact === "stacked") return "Piggyback";
  if (origin === "capture" && note === "near") return "Nearly touching";
  const middle = ({ box }) => (box ? box[0] + box[2] : 0);
  const inOrder = [...pigs].sort((one, other) => middle(one) - middle(other));
  return inOrder.map(({ pose }) => poseLabel(pose) || "A pig").join(", ");
}
