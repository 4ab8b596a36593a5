// The review: which photo is open, what each key does, and saving after every change.

import { recall, remember } from "../js/device.js";
import { $, fill, h, redraw } from "../js/dom.js";
import { addThrow } from "./add-throw.js";
import { Board } from "./board.js";
import { API, Outbox, Unreachable, ask, asked } from "./outbox.js";

const POSES = {
  side_dot: "Side (dot)",
  side_no_dot: "Side (no dot)",
  razorback: "Razorback",
  trotter: "Trotter",
  snouter: "Snouter",
  leaning_jowler: "Leaning Jowler",
};
const CONTACTS = { apart: "Apart", touching: "Touching", stacked: "Stacked" };
const LISTED = 150; // Either side of the open photo; a longer list makes each key slow.

const WATCH_MS = 3000;
const MOST_UNDONE = 200;

const review = {
  photos: [],
  videos: [],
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
let undoable = recall(`undo ${API}`, [], "sessionStorage");
const photoWith = (id) => review.photos.find((photo) => photo.id === id);

function keepUndoable(changes) {
  undoable = changes.slice(-MOST_UNDONE);
  remember(`undo ${API}`, undoable, "sessionStorage");
}

const labelsOf = ({ pigs, contact, no_throw }) => ({
  pigs: pigs.map(({ pose, box, unnamed }) => ({ pose, box: [...box], unnamed })),
  contact,
  no_throw,
});
const isUnnamed = (pig) => pig.unnamed;

const board = new Board($("#board"), {
  words: (pig) => POSES[pig.pose] ?? (pig.unnamed ? "Which pose?" : "No pose"),
  choose(index) {
    Object.assign(review, { chosen: index, touched: true });
    draw();
  },
  changed: () => change(labelsOf(Object.assign(review.open, { no_throw: false }))),
});

const outbox = new Outbox({
  saved(photo, news, labels) {
    // The boxes on the page may be under the pointer, so they are replaced only by a reset.
    Object.assign(photo, news, labels && { pigs: photo.pigs, contact: photo.contact });
    review.stopped = false;
  },
  stale(photo) {
    photo.revision = null; // The next list then has it as the other window left it.
    review.nudge = `${photo.name} was changed in another window, so this change was not saved.`;
    refresh();
  },
  changed: draw,
});

function change(labels) {
  keepUndoable([...undoable, [review.open.id, before.get(review.open)]]);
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
  const [id, labels] = undoable.at(-1);
  const photo = photoWith(id);
  keepUndoable(undoable.slice(0, -1));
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
  // Whoever confirms a photo that shows a warning has seen the warning.
  change({ ...labelsOf(open), checked: open.checked || Boolean(open.warning) });
  const at = photos.indexOf(open);
  show([...photos.slice(at), ...photos.slice(0, at)].find(waiting));
}

function strikeOut() {
  Object.assign(review.open, { pigs: [], no_throw: true });
  confirm();
}

function added(photo) {
  if (!photoWith(photo.id)) {
    review.photos.unshift(photo);
    review.total += 1;
  }
  review.touched = true;
  show(photoWith(photo.id));
}

const offerToAdd = () => addThrow(review.videos, review.open?.frame, added);

/** Every control, with its key. */
function controls() {
  const { open, chosen } = review;
  const pig = open.pigs[chosen];
  const poses = [...Object.entries(POSES), [null, "No pose"]].map(([pose, words], index) => ({
    key: pose ? String(index + 1) : "0",
    words,
    picture: pose && `/static/poses/${pose}.webp`,
    able: pig,
    on: Boolean(pig) && !pig.unnamed && pig.pose === pose,
    repeats: true, // For two pigs that lie alike.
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
  const ofVideos = [
    { key: "X", words: "Not a throw", able: open.frame, on: open.no_throw, run: strikeOut },
    { key: "V", words: "Add a throw", able: true, run: offerToAdd },
  ];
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
    { key: "U", words: "Undo", able: photoWith(undoable.at(-1)?.[0]), run: undo },
    ...(review.videos.length ? ofVideos : []),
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

const button = ({ key, words, picture, able, on, primary, repeats }) =>
  h(
    "button",
    {
      ...unfocused,
      class: primary && "primary",
      disabled: !able,
      "aria-pressed": on === undefined ? null : String(on),
      // The second half of a double click would be about a photo that nobody has seen.
      onclick: (event) => (event.detail < 2 || repeats) && press(key),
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
  if (failure) return `${failure.photo.name} is not saved: ${failure.error.message}`;
  const { warning } = review.open ?? {};
  return review.nudge || (warning ? `${warning} It is not learnt until you confirm it.` : "");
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
  $("#first-throw").hidden = Boolean(open) || !review.videos.length;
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
  if (!review.open || board.busy || event.altKey || $("dialog[open]")) return;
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

/** Takes over what another window has made of a photo. */
function follow(photo, news) {
  const isInHand = outbox.holds(photo) || (photo === review.open && board.busy);
  if (photo.revision === news.revision || isInHand) return photo;
  Object.assign(photo, news);
  before.delete(photo);
  keepUndoable(undoable.filter(([id]) => id !== photo.id));
  const { nudge } = review;
  if (photo === review.open) show(photo);
  review.nudge = nudge;
  return photo;
}

/** Resolves to whether the server is still reading. */
async function refresh() {
  const { replies } = outbox;
  const found = await ask("/photos").catch(() => null);
  review.stopped = !found;
  const reading = Boolean(found) && found.photos.length < found.total;
  if (found && replies === outbox.replies) {
    const known = new Map(review.photos.map((photo) => [photo.id, photo]));
    const photos = found.photos.map((news) => follow(known.get(news.id) ?? news, news));
    const listed = new Set(photos);
    // A restarted server may not have come to them yet; and unsaved work must stay in sight.
    const missing = review.photos.filter(
      (photo) => !listed.has(photo) && (reading || outbox.holds(photo)),
    );
    review.photos = [...photos, ...missing];
    review.videos = found.videos;
    review.total = Math.max(found.total, review.photos.length + Number(reading));
    const first = photoWith(asked.photo) ?? review.photos.find(waiting) ?? review.photos[0];
    if (review.touched ? !review.photos.includes(review.open) : first !== review.open) show(first);
    else if (board.isMissing && !board.busy) board.show(review.open, review.close);
  }
  draw();
  return reading;
}

/** Goes on for ever, to notice another window, or a server that stops or starts again. */
async function load() {
  setTimeout(load, ((await refresh()) ? 500 : WATCH_MS) + 2 * review.photos.length);
}

$("#first-throw").onclick = offerToAdd;
if (asked.batch)
  Object.assign($("#back"), {
    href: `/#/photos/${encodeURIComponent(asked.batch)}`,
    hidden: false,
  });
load();
