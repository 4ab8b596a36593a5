// Marks a rectangle on the stage, by dragging or with the arrow keys.

const STEP = 0.025;
const SMALLEST = 0.05;
const ARROWS = {
  ArrowLeft: [-STEP, 0],
  ArrowRight: [STEP, 0],
  ArrowUp: [0, -STEP],
  ArrowDown: [0, STEP],
};

const fits = ({ left, top, right, bottom }) =>
  left >= 0 &&
  top >= 0 &&
  right <= 1 &&
  bottom <= 1 &&
  right - left >= SMALLEST &&
  bottom - top >= SMALLEST;

/** Calls `done` with the region, or with null if it is given up. Returns the way to give up. */
export function mark(stage, name, start, done) {
  const listening = new AbortController();
  const on = (target, event, handle) =>
    target.addEventListener(event, handle, { signal: listening.signal });
  let region = start;
  let corner = null;
  let dragged = false;

  function show(changed) {
    region = changed;
    stage.draft = { [name]: region };
    stage.update();
  }
  function finish(marked) {
    listening.abort();
    stage.element.classList.remove("marking");
    stage.draft = {};
    done(marked);
  }

  on(stage.overlay, "pointerdown", (event) => {
    corner = stage.locate(event);
    dragged = false;
    stage.overlay.setPointerCapture(event.pointerId);
  });
  on(stage.overlay, "pointermove", (event) => {
    if (!corner) return;
    dragged = true;
    const [xs, ys] = stage
      .locate(event)
      .map((here, axis) => [here, corner[axis]].sort((a, b) => a - b));
    show({ left: xs[0], right: xs[1], top: ys[0], bottom: ys[1] });
  });
  on(stage.overlay, "pointerup", () => {
    const isMarked = corner && dragged && fits(region);
    corner = null;
    if (isMarked) finish(region);
    else show(start);
  });
  on(stage.overlay, "pointercancel", () => {
    corner = null;
    show(start);
  });
  on(document, "keydown", (event) => {
    if (event.target.closest("input, select")) return;
    if (event.key === "Escape") finish(null);
    else if (event.key === "Enter") finish(region);
    else if (event.key in ARROWS) {
      const [x, y] = ARROWS[event.key];
      const moves = event.shiftKey ? 0 : 1;
      const edges = {
        left: region.left + moves * x,
        top: region.top + moves * y,
        right: region.right + x,
        bottom: region.bottom + y,
      };
      const moved = Object.fromEntries(
        Object.entries(edges).map(([edge, at]) => [edge, Math.round(at * 1000) / 1000]),
      );
      if (fits(moved)) show(moved);
    } else return;
    event.preventDefault();
  });

  stage.element.classList.add("marking");
  stage.element.scrollIntoView({ block: "nearest" });
  show(start);
  return () => finish(null);
}
