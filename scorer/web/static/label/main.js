// The review: which photo is open, what each key does, and saving after every change.

import { $, fill, h, redraw } from "../js/dom.js";
import { Board } from "./board.js";
import { Outbox, Unreachable, ask, asked } from "./outbox.js";

const POSES = {
  side_dot: "Dot up",
  side_no_dot: "Dot down",
  razorback: "Razorback",
  trotter: "Trotter",
  snouter: "Snouter",
  leaning_jowler: "Leaning Jowler",
};
const CONTACTS = { apart: "Apart", touching: "Touching", stacked: "Stacked" };
const LISTED = 150; // Either side of the open photo; a longer list makes each key slow.

const WATCH_MS = 3000;

const review = {
  photos: [],
  total: 0,
  open: null,
  chosen: 0,
  close: true,
  touched: false,
  nudge: "",
  stopped: false,
};
/** Each photo's labels before its next change, and the changes so far, for Undo. Null is the proposal. */
const before = new Map();
const undoable = [];

const labelsOf = ({ pigs, contact }) => ({
  pigs: pigs.map(({ pose, box, unnamed }) => ({ pose, box: [...box], unnamed })),
  contact,
});
const isUnnamed = (pig) => pig.unnamed;

const board = new Board($("#board"), {
  words: (pig) => POSES[pig.pose] ?? (pig.unnamed ? "Which pose?" : "No pose"),
  choose(index) {
    Object.assign(review, { chosen: index, touched: true });
    draw();
  },
  changed: () => change(labelsOf(review.open)),
});

const outbox = new Outbox({
  saved(photo, news, labels) {
    // The boxes on the page may be under the pointer, so they are replaced only by a reset.
    Object.assign(photo, news, labels && { pigs: photo.pigs, contact: photo.contact });
    review.stopped = false;
  },
  changed: draw,
});

function change(labels) {
  undoable.push([review.open, before.get(review.open)]);
  save(review.open, labels);
}

function save(photo, labels) {
  before.set(photo, labels);
  photo.edited = Boolean(labels);
  photo.settled = photo.edited && !labels.pigs.some(isUnnamed);
  if (!labels) review.chosen = 0;
  review.nudge = "";
  outbox.add(photo, labels);
  draw();
}

function undo() {
  const [photo, labels] = undoable.pop();
  if (labels) Object.assign(photo, labelsOf(labels));
  save(photo, labels);
  show(photo);
}

function show(photo) {
  if (!photo) return;
  if (!before.has(photo)) before.set(photo, photo.edited ? labelsOf(photo) : null);
  const sureness = photo.pigs.map((pig) => (pig.unnamed ? 0 : (pig.confidence ?? 1)));
  const chosen = photo.settled ? 0 : Math.max(0, sureness.indexOf(Math.min(...sureness)));
  Object.assign(review, { open: photo, chosen, close: photo.pigs.length === 2, nudge: "" });
  board.show(photo, review.close);
  draw();
  $("#queue [aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

const waiting = (photo) => !photo.settled && photo.status !== "error";
const step = (by) => show(review.photos[review.photos.indexOf(review.open) + by]);

function setPose(pose) {
  const { pigs } = review.open;
  Object.assign(pigs[review.chosen], { pose, confidence: 1, unnamed: false });
  review.chosen = (review.chosen + 1) % pigs.length;
  change(labelsOf(review.open));
}

function confirm() {
  const { open, photos } = review;
  if (open.pigs.some(isUnnamed)) {
    review.chosen = open.pigs.findIndex(isUnnamed);
    review.nudge = "Choose this pig's pose first.";
    return;
  }
  change(labelsOf(open));
  const at = photos.indexOf(open);
  show([...photos.slice(at), ...photos.slice(0, at)].find(waiting));
}

/** Every control, with its key. */
function controls() {
  const { open, chosen } = review;
  const pig = open.pigs[chosen];
  const poses = [...Object.entries(POSES), [null, "No pose"]].map(([pose, words], index) => ({
    key: pose ? String(index + 1) : "0",
    words,
    picture: `/static/poses/${pose ?? "piggyback"}.webp`,
    able: pig,
    on: Boolean(pig) && !pig.unnamed && pig.pose === pose,
    run: () => setPose(pose),
  }));
  const contacts = Object.entries(CONTACTS).map(([contact, words]) => ({
    key: words[0],
    words,
    able: open.pigs.length === 2,
    on: open.pigs.length > 0 && (open.contact ?? "apart") === contact,
    run: () => {
      open.contact = contact;
      change(labelsOf(open));
    },
  }));
  const remove = () => {
    open.pigs.splice(chosen, 1);
    review.chosen = 0;
    change(labelsOf(open));
  };
  const zoom = () => board.show(open, (review.close = !review.close));
  const actions = [
    ...contacts,
    {
      key: "N",
      words: "Next pig",
      able: open.pigs.length > 1,
      run: () => (review.chosen = (chosen + 1) % open.pigs.length),
    },
    { key: "Delete", words: "Remove box", able: pig, run: remove },
    { key: "Z", words: "Zoom", able: pig, on: review.close, run: zoom },
    { key: "R", words: "Reset", able: open.edited, run: () => change(null) },
    { key: "U", words: "Undo", able: undoable.length, run: undo },
    {
      key: "Enter",
      words: "That's right",
      able: open.status !== "error",
      primary: true,
      run: confirm,
    },
  ];
  return { poses, actions };
}

function press(key) {
  const { poses, actions } = controls();
  const control = [...poses, ...actions].find((one) => one.key.toLowerCase() === key.toLowerCase());
  if (!control?.able) return false;
  review.touched = true;
  control.run();
  draw();
  return true;
}

// A click leaves the focus where it was, so that Enter goes on meaning "That's right".
const unfocused = { onmousedown: (event) => event.preventDefault() };

const button = ({ key, words, picture, able, on, primary }) =>
  h(
    "button",
    {
      ...unfocused,
      class: primary && "primary",
      disabled: !able,
      "aria-pressed": on === undefined ? null : String(on),
      onclick: () => press(key),
    },
    picture && h("img", { src: picture, alt: "" }),
    h("span", null, words, " ", h("kbd", null, key)),
  );

function mark(photo) {
  if (outbox.failure && outbox.holds(photo)) return ["unsaved", "not saved"];
  if (photo.settled) return ["settled", "✓"];
  if (photo.status === "error") return ["error", "unreadable"];
  if (photo.edited || photo.confidence === null) return ["open", "?"];
  return [photo.status, `${Math.floor(100 * photo.confidence)}%`];
}

function queueRow(photo) {
  const [kind, words] = mark(photo);
  const onclick = () => {
    review.touched = true;
    show(photo);
  };
  return h(
    "li",
    null,
    h(
      "button",
      { ...unfocused, "aria-pressed": String(photo === review.open), title: photo.name, onclick },
      h("span", { class: "name" }, photo.name),
      h("span", { class: ["mark", kind] }, words),
    ),
  );
}

const counted = (count) => `${count} photo${count === 1 ? "" : "s"}`;

function trouble() {
  const { failure } = outbox;
  if (failure?.error instanceof Unreachable || (review.stopped && !failure))
    return "Nothing is being saved: the labelling program has stopped. Start it again and leave this page open, and your work is saved.";
  return failure ? `${failure.photo.name} is not saved: ${failure.error.message}` : review.nudge;
}

/** Only what the server has confirmed counts as settled. */
function drawProgress() {
  const { photos, total } = review;
  const settled = photos.filter((photo) => photo.settled && !outbox.holds(photo)).length;
  const failing = Boolean(outbox.failure);
  const finished = !outbox.size && photos.length === total && !photos.some(waiting);
  Object.assign($("#done"), { value: settled, max: total || 1 });
  let count = `${settled} of ${total} settled, least sure first`;
  if (failing) count = `${counted(outbox.size)} not saved`;
  else if (photos.length < total) count = `${settled} settled; still reading your photos…`;
  else if (finished && !settled) count = "There is nothing here to review.";
  else if (finished) count = `All settled!${asked.batch ? "" : " You can close this page."}`;
  redraw($("#count"), count, () => count);
  $("#back").classList.toggle("primary", finished);
  $("#count").classList.toggle("trouble", failing);
  $("#count").classList.toggle("finished", finished);
  const saved = failing
    ? "Not saved"
    : outbox.size
      ? "Saving…"
      : review.open?.edited
        ? "Saved"
        : "";
  redraw($("#saved"), saved, () => saved);
  $("#saved").classList.toggle("trouble", failing);
  redraw($("#trouble"), trouble(), trouble);
}

function draw() {
  const { open, photos } = review;
  drawProgress();
  if (!open) return;
  const at = photos.indexOf(open);
  const listed = photos.slice(Math.max(0, at - LISTED), at + LISTED);
  redraw($("#queue"), [open.id, listed.map((photo) => [photo.id, mark(photo)])], () =>
    listed.map(queueRow),
  );
  const mirrored = open.mirrored ? " (a mirror image)" : "";
  const reason = `${open.name}${mirrored}${open.status === "unsure" ? `: ${open.reason}` : ""}`;
  const headline = outbox.failure && outbox.holds(open) ? "Not saved yet" : open.headline;
  for (const [element, text] of [
    [$("#headline"), headline],
    [$("#reason"), reason],
  ]) {
    fill(element, text);
    element.title = text;
  }
  for (const [name, group] of Object.entries(controls())) {
    redraw(
      $(`#${name}`),
      group.map(({ able, on }) => [Boolean(able), on]),
      () => group.map(button),
    );
  }
  board.draw(review.chosen);
}

document.addEventListener("keydown", (event) => {
  if (!review.open || board.busy || event.altKey) return;
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "z" && press("U")) event.preventDefault();
    return;
  }
  if (event.key === "Enter" && event.target.closest("button")) return;
  const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  // The top row gives digits on every keyboard, though French ones want Shift for them.
  const key =
    event.code.match(/^Digit(\d)$/)?.[1] ?? { Backspace: "Delete" }[event.key] ?? event.key;
  if (by) {
    review.touched = true;
    step(by);
  } else if (event.repeat || !press(key)) return;
  event.preventDefault();
});

window.addEventListener("beforeunload", (event) => outbox.size && event.preventDefault());

/** Goes on for ever, to notice a server that stops, or starts again with other photos. */
async function load() {
  const found = await ask("").catch(() => null);
  const wasStopped = review.stopped;
  review.stopped = !found;
  const reading = found && found.photos.length < found.total;
  if (found) {
    const known = new Map(review.photos.map((photo) => [photo.id, photo]));
    const photos = found.photos.map((photo) => known.get(photo.id) ?? photo);
    const listed = new Set(photos);
    // A restarted server may not have come to them yet; and unsaved work must stay in sight.
    const missing = review.photos.filter(
      (photo) => !listed.has(photo) && (reading || outbox.holds(photo)),
    );
    review.photos = [...photos, ...missing];
    review.total = Math.max(found.total, review.photos.length + Number(reading));
    const first =
      review.photos.find(({ id }) => id === asked.photo) ??
      review.photos.find(waiting) ??
      review.photos[0];
    if (review.touched ? !review.photos.includes(review.open) : first !== review.open) show(first);
    else if (wasStopped && review.open && !board.busy) board.show(review.open, review.close);
  }
  draw();
  setTimeout(load, (reading ? 500 : WATCH_MS) + 2 * review.photos.length);
}

if (asked.batch)
  Object.assign($("#back"), {
    href: `/#/photos/${encodeURIComponent(asked.batch)}`,
    hidden: false,
  });
load();
