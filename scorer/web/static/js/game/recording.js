// A video of a game, dropped on the page or chosen, and how far it has been scored.

import { request, told } from "../api.js";
import { h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { closeDialog, openDialog, toast } from "../notices.js";
import { announce, onChange, state } from "../state.js";

const PICTURE_EVERY_MS = 400;
const inOrder = new Intl.Collator(undefined, { numeric: true });

/** The files still to send for `game`, the first of which may be on its way.
 * While `game` is null, they wait for one to be started on the New game page. */
const job = { files: [], game: null, marks: true, upload: null, sent: 0 };

const scoring = () => Boolean(state.recording?.name);
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** The marks were made for a camera, which may not be the one that filmed this. */
function offer(files) {
  const marked = [state.camera.area && "throwing area", state.camera.pen && "pen"].filter(Boolean);
  const go = (marks) => {
    job.marks = marks;
    closeDialog();
    queue(files);
  };
  if (job.upload || scoring()) return queue(files);
  if (!marked.length || !files.length) return go(true);
  openDialog(
    `Use the marked ${marked.join(" and ")}?`,
    h("p", {}, "The marks fit only a video that was filmed from where the camera is now."),
    h(
      "div",
      { class: "row" },
      h("button", { onclick: () => go(true) }, "Use the marks"),
      h("button", { class: "primary", onclick: () => go(false) }, "Use the whole picture"),
    ),
  ).classList.add("narrow");
}

/** Several files are one game, in the order of their names. */
function queue(chosen) {
  const files = [...chosen].sort((a, b) => inOrder.compare(a.name, b.name));
  const { game } = state.table;
  if (!files.length) return;
  const begin = (id) => {
    closeDialog();
    location.hash = "#/";
    Object.assign(job, { files, game: id });
    sendNext();
  };
  if (job.upload || scoring()) {
    Object.assign(job, { files: [...(job.upload ? job.files : []), ...files], game: game.id });
    sendNext();
  } else if (!game || game.over || location.hash === "#/new") {
    newGameFor(files);
  } else if (!game.last_throw) begin(game.id);
  else {
    openDialog(
      `Score ${files[0].name}?`,
      h("p", {}, "This game has begun. The video’s throws would be added to it."),
      h(
        "div",
        { class: "row" },
        h("button", { onclick: () => begin(game.id) }, "Add them to this game"),
        h("button", { class: "primary", onclick: () => newGameFor(files) }, "New game"),
      ),
    ).classList.add("narrow");
  }
}

/** Opens the device's file chooser. Call it from a tap. */
export function chooseVideo() {
  const accept = "video/*,.mkv,.mts,.ts";
  const chooser = h("input", { type: "file", accept, multiple: true });
  chooser.onchange = () => offer([...chooser.files]);
  chooser.click();
}

function newGameFor(files) {
  closeDialog();
  Object.assign(job, { files, game: null });
  if (state.table.game || location.hash.length > 2) location.hash = "#/new";
  announce();
}

/** For the New game form. The files go to the game that it starts, and to no other. */
export function createVideoChoice() {
  const element = h("div", { class: "row video-choice" });
  const waiting = () => (job.game === null ? job.files.map(({ name }) => name) : []);
  function drop() {
    if (job.game === null) forget();
    update();
  }
  function update() {
    const names = waiting();
    redraw(element, names, () =>
      names.length
        ? [
            h(
              "p",
              { class: "grow", role: "status" },
              `Start the game to score ${names.join(", ")}`,
            ),
            h("button", { type: "button", onclick: drop }, "Cancel"),
          ]
        : h(
            "button",
            { type: "button", class: "grow", onclick: chooseVideo },
            icon("play"),
            "Score a video",
          ),
    );
  }
  update();
  return {
    element,
    update,
    drop,
    /** The form may be left before `reply`, the server's to `new_game`, has come. */
    async startWith(reply) {
      const files = job.game === null ? job.files : [];
      const { table } = await reply;
      if (files.length) Object.assign(job, { files, game: table.game.id });
      sendNext();
    },
  };
}

function sendNext() {
  const game = state.table?.game;
  if (!job.files.length || job.game === null || job.upload || !game) return;
  if (game.id !== job.game || game.over) return forget();
  const [file] = job.files;
  // `fetch` cannot tell how much has been sent.
  const upload = new XMLHttpRequest();
  Object.assign(job, { upload, sent: 0 });
  const query = new URLSearchParams({ name: file.name, game: game.id, marks: job.marks });
  upload.open("POST", `/api/recording?${query}`);
  upload.setRequestHeader("content-type", "application/octet-stream");
  upload.responseType = "json";
  upload.upload.onprogress = ({ loaded, total }) => {
    job.sent = loaded / (total || 1);
    announce();
  };
  upload.onerror = () => toast(`${file.name} could not be sent. Is the game still running?`);
  upload.onload = () => upload.status === 202 || toast(upload.response?.error ?? "It was refused.");
  upload.onloadend = () => {
    job.files = upload.status === 202 ? job.files.slice(1) : [];
    job.upload = null;
    announce();
  };
  upload.send(file);
  queueMicrotask(announce);
}

function forget() {
  job.files = [];
}

function stop() {
  forget();
  if (job.upload) job.upload.abort();
  told(request("/recording", "DELETE"));
}

const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");
addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (event.defaultPrevented || !carriesFiles(event) || !state.table) return;
  event.preventDefault();
  const files = [...event.dataTransfer.files];
  const isFolder = event.dataTransfer.items[0]?.webkitGetAsEntry()?.isDirectory;
  const photo = files.find(({ type }) => type.startsWith("image/"));
  if (photo) toast(`${photo.name} is a photo: use the Photo button. A video can be dropped here.`);
  else if (isFolder) toast("To count a folder, choose Photos and tallies in the menu.");
  else offer(files);
});
onChange(sendNext);
// Once a video has been sent, the server has it. Until then, leaving would lose it.
addEventListener("beforeunload", (event) => job.upload && event.preventDefault());

export function createRecording(stage) {
  const picture = h("img", { class: "recording-picture", alt: "The video being scored" });
  const words = h("span");
  const bar = h("progress", { "aria-label": "Progress of the video" });
  const progress = h(
    "div",
    { class: "recording-progress" },
    h("div", {}, words, bar),
    h("button", { onclick: stop }, "Stop"),
  );
  let shownAt = null;
  const timer = setInterval(() => {
    if (!scoring() || !picture.complete || shownAt === state.recording.at) return;
    shownAt = state.recording.at;
    picture.src = `/api/recording/frame.jpg?${Date.now()}`;
  }, PICTURE_EVERY_MS);
  picture.onload = () => {
    picture.hidden = !scoring();
    picture.parentElement.style.setProperty(
      "--shape",
      picture.naturalWidth / picture.naturalHeight,
    );
  };
  const busy = () => scoring() || job.upload !== null;

  return {
    element: progress,
    picture,
    busy,
    update() {
      progress.hidden = !busy();
      stage.element.classList.toggle("replaying", scoring());
      if (scoring()) {
        const { name, at, length, next } = state.recording;
        const more = next.length + job.files.length;
        const rest = more ? `, and ${more} more` : "";
        words.textContent = `${clock(at)} of ${clock(length)} in ${name}${rest}`;
        bar.value = at / (length || Infinity);
        return;
      }
      picture.hidden = true;
      shownAt = null;
      picture.parentElement.style.removeProperty("--shape");
      words.textContent = `Sending ${job.files[0]?.name ?? ""}`;
      bar.value = job.sent;
    },
    leave: () => clearInterval(timer),
  };
}
