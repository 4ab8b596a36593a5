// Close-ups cut from a throw's picture.

import { h } from "./dom.js";
import { poseLabel, posePicture, throwPicture } from "./throws.js";

const SIDE = 320;

const longer = ([left, top, right, bottom]) => Math.max(right - left, bottom - top);
const centre = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];

function crop(address, [x, y], span, label, otherwise) {
  const canvas = h("canvas", {
    class: "crop",
    width: SIDE,
    height: SIDE,
    role: "img",
    "aria-label": label,
  });
  const picture = new Image();
  picture.onload = () => {
    const side = Math.min(span, picture.width, picture.height);
    const within = (middle, limit) => Math.max(0, Math.min(middle - side / 2, limit - side));
    const pen = canvas.getContext("2d");
    pen.imageSmoothingQuality = "high";
    pen.drawImage(
      picture,
      within(x, picture.width),
      within(y, picture.height),
      side,
      side,
      0,
      0,
      SIDE,
      SIDE,
    );
  };
  picture.onerror = () => canvas.replaceWith(otherwise ?? ""); // Old pictures are dropped.
  picture.src = address;
  return canvas;
}

/** Each pig as the camera saw it, or pose pictures for a throw that was typed in. */
export function crops(seen) {
  if (!seen.picture || !seen.pigs.length) {
    return h("span", { class: "crops drawn" }, seen.throw && throwPicture(seen.throw));
  }
  return h(
    "span",
    { class: "crops" },
    seen.pigs.map(({ pose, box }) =>
      crop(
        seen.picture,
        centre(box),
        1.3 * longer(box),
        poseLabel(pose) || "A pig",
        pose && posePicture(pose),
      ),
    ),
  );
}

/** Where two pigs come closest, about one pig's length across. */
export function gapZoom({ picture, pigs, gap_at }) {
  if (!picture || !gap_at) return null;
  const span = 1.1 * Math.max(...pigs.map(({ box }) => longer(box)));
  return h(
    "figure",
    { class: "zoom" },
    crop(picture, gap_at, span, "Zoom of the gap"),
    h("figcaption", {}, "Do they touch?"),
  );
}
