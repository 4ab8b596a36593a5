// The review: which photo is open, what each key does, and saving after every change.

import { $, fill, h, redraw } from "../js/dom.js";
import { Board } from "./board.js";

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

const review = { photos: [], total: 0, open: null, chosen: 0, close: true, touched: false };
const unsaved = new Map();
let saving = false;

/** A box whose pose neither the model nor the user has given. */
const unnamed = (pig) => !pig.pose && !pig.confidence;

const board = new Board($("#board"), {
  words: (pig) => POSES[pig.pose] ?? (unnamed(pig) ? "Which pose?" : "No pose"),
  choose(index) {
    Object.assign(review, { chosen: index, touched: true });
    draw();
  },
  changed: () => save(),
});

async function ask(path, method = "GET", body = undefined) {
  const options = { method, body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const reply = await fetch(`/api/photos${path}`, options).catch(() => null);
  if (!reply) throw new Error("swineherd label is no longer running");
  const content = await reply.json().catch(() => ({ error: reply.statusText }));
  if (!reply.ok) throw new Error(content.error);
  return content;
}

function say(words, trouble = false) {
  fill($("#saved"), words);
  $("#saved").classList.toggle("trouble", trouble);
}

/** Changes go out one at a time, and one that fails is tried again with the next. */
async function save(forget = false) {
  const { open } = review;
  const labels = { pigs: open.pigs.map(({ pose, box }) => ({ pose, box: [...box] })), contact: open.contact };
  unsaved.delete(open);
  unsaved.set(open, forget ? null : labels);
  open.settled = !forget;
  if (forget) review.chosen = 0;
  say("Saving…");
  draw();
  if (saving) return;
  saving = true;
  let trouble = null;
  for (const [photo, sent] of unsaved) {
    try {
      const news = await ask(`/${photo.id}`, sent ? "PUT" : "DELETE", sent ?? undefined);
      if (unsaved.get(photo) !== sent) continue;
      unsaved.delete(photo);
      Object.assign(photo, news, sent && { pigs: photo.pigs });
    } catch (error) {
      trouble = `${photo.name} is not saved: ${error.message}`;
    }
  }
  saving = false;
  say(trouble ?? "Saved", Boolean(trouble));
  draw();
}

function show(photo) {
  if (!photo) return;
  const sureness = photo.pigs.map((pig) => pig.confidence);
  const chosen = photo.settled ? 0 : Math.max(0, sureness.indexOf(Math.min(...sureness)));
  Object.assign(review, { open: photo, chosen, close: photo.pigs.length === 2 });
  board.show(photo, review.close);
  draw();
  $("#queue [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
}

const waiting = (photo) => !photo.settled && photo.status !== "error";
const step = (by) => show(review.photos[review.photos.indexOf(review.open) + by]);

function setPose(pose) {
  const { pigs } = review.open;
  Object.assign(pigs[review.chosen], { pose, confidence: 1 });
  review.chosen = (review.chosen + 1) % pigs.length;
  save();
}

function confirm() {
  const { open, photos } = review;
  if (open.pigs.some(unnamed)) {
    review.chosen = open.pigs.findIndex(unnamed);
    say("Choose this pig's pose first", true);
    return;
  }
  save();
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
    on: Boolean(pig) && !unnamed(pig) && pig.pose === pose,
    run: () => setPose(pose),
  }));
  const contacts = Object.entries(CONTACTS).map(([contact, words]) => ({
    key: words[0],
    words,
    able: open.pigs.length === 2,
    on: open.pigs.length === 2 && (open.contact ?? "apart") === contact,
    run: () => {
      open.contact = contact;
      save();
    },
  }));
  const remove = () => {
    open.pigs.splice(chosen, 1);
    review.chosen = 0;
    save();
  };
  const zoom = () => board.show(open, (review.close = !review.close));
  const actions = [
    ...contacts,
    { key: "N", words: "Next pig", able: open.pigs.length > 1, run: () => (review.chosen = (chosen + 1) % open.pigs.length) },
    { key: "Delete", words: "Remove box", able: pig, run: remove },
    { key: "Z", words: "Zoom", able: pig, on: review.close, run: zoom },
    { key: "R", words: "Reset", able: open.settled, run: () => save(true) },
    { key: "Enter", words: "That's right", able: open.status !== "error", primary: true, run: confirm },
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
  h("button", { ...unfocused, class: primary && "primary", disabled: !able, "aria-pressed": on === undefined ? null : String(on), onclick: () => press(key) },
    picture && h("img", { src: picture, alt: "" }),
    h("span", null, words, " ", h("kbd", null, key)));

function queueRow(photo) {
  const sureness = photo.confidence === null ? "?" : `${Math.floor(100 * photo.confidence)}%`;
  const onclick = () => {
    review.touched = true;
    show(photo);
  };
  return h("li", null, h("button", { ...unfocused, "aria-pressed": String(photo === review.open), title: photo.name, onclick },
    h("span", { class: "name" }, photo.name),
    h("span", { class: ["mark", photo.settled ? "settled" : photo.status] },
      photo.settled ? "✓" : photo.status === "error" ? "unreadable" : sureness)));
}

function draw() {
  const { open, photos, total } = review;
  if (!open) return;
  const settled = photos.filter((photo) => photo.settled).length;
  Object.assign($("#done"), { value: settled, max: total });
  let count = `${settled} of ${total} settled, least sure first`;
  if (photos.length < total) count = `${settled} settled; ${photos.length} of ${total} read so far`;
  else if (!photos.some(waiting)) count = "All settled! You can close this page.";
  fill($("#count"), count);
  const at = photos.indexOf(open);
  const listed = photos.slice(Math.max(0, at - LISTED), at + LISTED);
  redraw($("#queue"), [open.id, listed.map((photo) => [photo.id, photo.settled, photo.confidence])], () => listed.map(queueRow));
  fill($("#headline"), open.headline);
  fill($("#reason"), open.name, open.status === "unsure" && `: ${open.reason}`);
  for (const [name, group] of Object.entries(controls())) {
    redraw($(`#${name}`), group.map(({ able, on }) => [Boolean(able), on]), () => group.map(button));
  }
  board.draw(review.chosen);
}

document.addEventListener("keydown", (event) => {
  if (!review.open || board.busy || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.closest("button")) return;
  const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  // The top row gives digits on every keyboard, though French ones want Shift for them.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? { Backspace: "Delete" }[event.key] ?? event.key;
  if (by) {
    review.touched = true;
    step(by);
  } else if (event.repeat || !press(key)) return;
  event.preventDefault();
});

window.addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

async function load() {
  try {
    const { total, photos } = await ask("");
    const known = new Map(review.photos.map((photo) => [photo.id, photo]));
    Object.assign(review, { total, photos: photos.map((photo) => known.get(photo.id) ?? photo) });
    if (review.touched) draw();
    else show(review.photos.find(waiting) ?? review.photos[0]);
    if (photos.length < total) setTimeout(load, 500 + photos.length);
  } catch (error) {
    say(error.message, true);
  }
}

load();
