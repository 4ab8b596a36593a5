// A control that has just appeared, moved or been tapped rests for a moment, and takes no tap.
//
// So the second half of a double tap, or a finger already on its way down, presses nothing that
// the person has not seen. A control marked `data-repeat` may be tapped twice running, and one
// marked `data-brisk` at the pace of deliberate taps. One that is drawn again in the same place and
// words is the same control, unless its `data-target` differs.

export const REST_MS = 500;
const BRISK_MS = 280;

const CONTROLS = "button, a[href], label, summary";
const NUDGE_PX = 6;

/** Each control on show: its words, where it is, and until when it rests. */
let shown = new Map();

function look() {
  const found = new Map();
  const root = document.querySelector("dialog[open]") ?? document.body;
  for (const control of root.querySelectorAll(CONTROLS)) {
    const { left, top, width, height } = control.getBoundingClientRect();
    if (!width) continue;
    found.set(control, {
      words: control.getAttribute("aria-label") ?? control.textContent,
      target: control.closest("[data-target]")?.dataset.target,
      x: left + width / 2,
      y: top + height / 2,
      until: 0,
    });
  }
  return found;
}

const samePlace = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) < NUDGE_PX;

function rest(control, until) {
  const entry = shown.get(control);
  if (entry) entry.until = until;
  control.toggleAttribute("data-resting", true);
  setTimeout(() => {
    const latest = shown.get(control);
    if (latest?.until > until) return;
    if (latest) latest.until = 0; // Or a timer that ran early would let a redraw start it again.
    control.removeAttribute("data-resting");
  }, until - performance.now());
}

function notice() {
  const [before, now] = [shown, performance.now()];
  shown = look();
  const gone = [...before].filter(([control]) => !shown.has(control)).map(([, was]) => was);
  for (const [control, is] of shown) {
    const was =
      before.get(control) ?? gone.find((old) => old.words === is.words && samePlace(old, is));
    if (!was || was.target !== is.target || !samePlace(was, is)) rest(control, now + REST_MS);
    else if (was.until > now) rest(control, was.until);
  }
}

/** What the person moves by scrolling is where they expect it. */
function followScroll() {
  for (const [control, { x, y }] of look()) Object.assign(shown.get(control) ?? {}, { x, y });
}

export function guardTaps() {
  new MutationObserver((records) => {
    // The marks on the live picture change many times a second, and move no control.
    if (records.some(({ target }) => !(target instanceof SVGElement))) notice();
  }).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["class", "hidden", "open"],
  });
  addEventListener("resize", notice);
  document.addEventListener("load", notice, true);
  document.addEventListener("scroll", followScroll, { capture: true, passive: true });

  let [tapped, tappedAt] = [null, 0];
  document.addEventListener(
    "click",
    (event) => {
      const control = event.target.closest(CONTROLS);
      // Keys and scripts click with no count, and a label passes its click on to its input.
      if (!event.detail || event.target.matches("input")) return;
      const repeats = control?.matches("[data-repeat]");
      const brisk = control?.matches("[data-brisk]");
      const again =
        control === tapped && (repeats || (brisk && event.timeStamp - tappedAt > BRISK_MS));
      // The system knows a double click even if a busy page hears of it late.
      if (control && event.detail > 1 && !again) {
        event.preventDefault();
        event.stopPropagation();
        return;
      }
      [tapped, tappedAt] = [control, event.timeStamp];
      if (control && !repeats) rest(control, performance.now() + (brisk ? BRISK_MS : REST_MS));
    },
    true,
  );
  notice();
}
