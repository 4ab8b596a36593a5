// Picks the moment of a throw that was missed in a video.

import { fill, h } from "../js/dom.js";
import { API, ask } from "./outbox.js";

const STEP_S = 0.2;

const clock = (seconds) =>
  `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, 0)}`;

/** It begins at `from`, a throw's frame, if there is one. `added` is given the new photo. */
export function addThrow(videos, from, added) {
  const video = h(
    "select",
    { "aria-label": "Video", onchange: () => open(0) },
    videos.map(({ id, name }) => h("option", { value: id, selected: id === from?.video }, name)),
  );
  const picture = h("img", { alt: "The video at this moment", onload: next, onerror: next });
  const moment = h("input", { type: "range", step: STEP_S, "aria-label": "Moment", oninput: seek });
  const time = h("output", {});
  const trouble = h("p", { role: "alert" });
  const complain = (error) => fill(trouble, error.message);
  const address = (end) => `/videos/${video.value}/${end}?at=${moment.value}`;
  let isLoading = false;

  /** One frame at a time, so that a drag does not queue up hundreds. */
  function seek() {
    fill(time, clock(Number(moment.value)));
    const wanted = API + address("picture");
    if (isLoading || picture.getAttribute("src") === wanted) return;
    isLoading = true;
    picture.src = wanted;
  }

  function next() {
    isLoading = false;
    seek();
  }

  function open(seconds) {
    ask(`/videos/${video.value}`).then((found) => {
      Object.assign(moment, { max: found.seconds, value: seconds });
      seek();
    }, complain);
  }

  const nudge = (by) =>
    h(
      "button",
      { onclick: () => seek((moment.valueAsNumber += by)) },
      by < 0 ? "1 s back" : "1 s on",
    );
  const add = () =>
    ask(address("throws"), "POST", {}).then((photo) => {
      dialog.close();
      added(photo);
    }, complain);
  const dialog = h(
    "dialog",
    { id: "add-throw", "aria-label": "Add a throw", onclose: () => dialog.remove() },
    h("h2", {}, "Find the moment when the pigs lie still"),
    video,
    picture,
    moment,
    trouble,
    h(
      "div",
      { class: "row" },
      nudge(-1),
      time,
      nudge(1),
      h("span", { class: "grow" }),
      h("button", { onclick: () => dialog.close() }, "Cancel"),
      h("button", { class: "primary", onclick: add }, "Add this throw"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  moment.focus();
  open(from?.time_s ?? 0);
}
