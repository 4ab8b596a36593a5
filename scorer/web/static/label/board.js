// The photo and its boxes: draws them, and lets a pointer add, move and resize them.

import { fill, s } from "../js/dom.js";
import { API } from "./outbox.js";

const CORNERS = [
  [0, 1],
  [2, 1],
  [0, 3],
  [2, 3],
];
const SMALLEST = 8; // Screen pixels; any less is a click that slipped.

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const tidy = ([a, b, c, d]) => [Math.min(a, c), Math.min(b, d), Math.max(a, c), Math.max(b, d)];

export class Board {
  #svg;
  #image;
  #boxes;
  #photo;
  #chosen;
  #drag;
  #listener;

  /** `listener` has `words(pig)`, `choose(index)` and `changed()`. */
  constructor(svg, listener) {
    this.#svg = svg;
    this.#listener = listener;
    svg.append((this.#image = s("image")), (this.#boxes = s("g")));
    svg.addEventListener("pointerdown", (event) => this.#press(event));
    svg.addEventListener("pointermove", (event) => this.#move(event));
    svg.addEventListener("pointerup", () => this.#release());
    svg.addEventListener("pointercancel", () => this.#abandon());
    new ResizeObserver(() => this.draw(this.#chosen)).observe(svg);
  }

  /** The board edits `photo.pigs` in place. `close` zooms in on them. */
  show(photo, close) {
    if (photo.id !== this.#photo?.id || this.isMissing) {
      // A new element, so that the last photo never lingers under this one's boxes.
      const [width, height] = photo.size;
      const image = s("image", {
        width,
        height,
        href: width ? `${API}/photos/${photo.id}/picture` : null,
      });
      image.addEventListener("error", () => image.classList.add("missing"));
      this.#image.replaceWith(image);
      this.#image = image;
    }
    this.#photo = photo;
    this.#drag = null;
    let [left, top, right, bottom] = [0, 0, ...photo.size];
    if (close && photo.pigs.length) {
      const edges = (side) => photo.pigs.map((pig) => pig.box[side]);
      const margin =
        0.6 * Math.max(...photo.pigs.map(({ box }) => Math.max(box[2] - box[0], box[3] - box[1])));
      left = Math.max(left, Math.min(...edges(0)) - margin);
      top = Math.max(top, Math.min(...edges(1)) - margin);
      right = Math.min(right, Math.max(...edges(2)) + margin);
      bottom = Math.min(bottom, Math.max(...edges(3)) + margin);
    }
    this.#svg.setAttribute("viewBox", [left, top, right - left || 1, bottom - top || 1].join(" "));
  }

  draw(chosen) {
    this.#chosen = chosen;
    const pixel = this.#pixel;
    fill(
      this.#boxes,
      (this.#photo?.pigs ?? []).map((pig, index) => {
        const [left, top, right, bottom] = tidy(pig.box);
        const handles = CORNERS.map(([x, y], corner) =>
          s("circle", { cx: pig.box[x], cy: pig.box[y], r: 7 * pixel, "data-corner": corner }),
        );
        return s(
          "g",
          { class: index === chosen && "chosen", "data-pig": index },
          s("rect", { x: left, y: top, width: right - left, height: bottom - top }),
          s(
            "text",
            {
              x: (left + right) / 2,
              y: Math.max(top - 10 * pixel, 22 * pixel),
              "font-size": 20 * pixel,
            },
            this.#listener.words(pig),
          ),
          index === chosen && handles,
        );
      }),
    );
  }

  get #pixel() {
    return 1 / (this.#svg.getScreenCTM()?.a || 1);
  }

  #point(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      this.#svg.getScreenCTM().inverse(),
    );
    return [clamp(x, 0, this.#photo.size[0]), clamp(y, 0, this.#photo.size[1])];
  }

  #press(event) {
    if (!event.isPrimary) return this.#abandon(); // A second finger makes it a pinch.
    if (event.button || this.#drag || !this.#photo?.size[0]) return;
    const from = this.#point(event);
    const { pigs } = this.#photo;
    const hit = event.target.closest("[data-pig]");
    const index = hit
      ? Number(hit.dataset.pig)
      : pigs.push({ pose: null, confidence: 0, unnamed: true, box: [...from, ...from] }) - 1;
    const corner = CORNERS[hit ? event.target.dataset.corner : 3];
    this.#drag = {
      from,
      index,
      corner,
      fresh: !hit,
      box: [...pigs[index].box],
      chosen: this.#chosen,
    };
    this.#svg.setPointerCapture(event.pointerId);
    this.#listener.choose(index);
  }

  #move(event) {
    if (!this.#drag) return;
    const { from, index, corner, box } = this.#drag;
    const [x, y] = this.#point(event);
    if (!this.#drag.moved && Math.hypot(x - from[0], y - from[1]) < SMALLEST * this.#pixel) return;
    this.#drag.moved = true;
    const pig = this.#photo.pigs[index];
    if (corner) [pig.box[corner[0]], pig.box[corner[1]]] = [x, y];
    else {
      const by = [x, y].map((to, axis) =>
        clamp(to - from[axis], -box[axis], this.#photo.size[axis] - box[axis + 2]),
      );
      pig.box = box.map((edge, side) => edge + by[side % 2]);
    }
    this.draw(index);
  }

  #abandon() {
    if (this.#drag) this.#drag.moved = false;
    this.#release();
  }

  #release() {
    if (!this.#drag) return;
    const { index, fresh, box, moved, chosen, corner } = this.#drag;
    this.#drag = null;
    const { pigs } = this.#photo;
    const [left, top, right, bottom] = (pigs[index].box = tidy(pigs[index].box));
    if (moved && (!corner || Math.min(right - left, bottom - top) >= SMALLEST * this.#pixel)) {
      this.#listener.changed();
      return;
    }
    if (fresh) pigs.pop();
    else pigs[index].box = box;
    this.#listener.choose(fresh ? chosen : index);
  }

  get isMissing() {
    return this.#image.matches(".missing");
  }

  get busy() {
    return Boolean(this.#drag);
  }
}
