// Teaches the model these pigs: guided shots, the pictures kept so far, and training.

import { request, told } from "../api.js";
import { createStage } from "../camera/stage.js";
import { h, redraw } from "../dom.js";
import { sentence } from "../notices.js";
import { socketTo, state } from "../state.js";
import { createGallery } from "./gallery.js";
import { createGuide } from "./guide.js";
import { heading, keptFresh } from "./parts.js";
import { trainingCard } from "./training.js";

const TITLE = "Teach it your pigs";
const RETRY_MS = 500;
const LEFT_THE_PAGE = 1000;

/** The camera scores nothing while this socket is open. Returns the function that closes it. */
function holdTheCamera() {
  let socket, retry;
  (function open() {
    socket = socketTo("/api/teaching");
    socket.onclose = () => (retry = setTimeout(open, RETRY_MS));
  })();
  return () => {
    clearTimeout(retry);
    socket.onclose = null;
    socket.close(LEFT_THE_PAGE);
  };
}

export function teachPage() {
  if (state.server.demo) {
    const why = h("p", { class: "card" }, "The demo keeps no pictures, so it cannot be taught.");
    return { element: h("div", { class: "page slim stack" }, heading(TITLE), why) };
  }
  const release = holdTheCamera();
  const stage = createStage();
  const problems = h("p", { class: "problem", role: "alert" });
  const complain = (texts) => redraw(problems, texts, () => texts.map(sentence).join("\n"));
  const tidy = h("section", { class: "row" });
  async function bin(ids) {
    for (const id of ids) await told(request(`/examples/${id}`, "DELETE"));
    overview.refresh();
  }
  const overview = keptFresh(
    () => "/school",
    (found) => {
      complain(found.problems);
      redraw(
        tidy,
        found.unreadable,
        () =>
          found.unreadable.length > 0 &&
          h("button", { onclick: () => bin(found.unreadable) }, "Bin what cannot be read"),
      );
      gallery.show(found.examples);
      guide.show(found);
      training.show(found);
    },
    (refusal) => complain([refusal.message]),
  );
  const gallery = createGallery(overview.refresh, ({ origin, note }) => {
    if (origin === "capture") guide.choose(note);
  });
  const guide = createGuide(overview.refresh, gallery);
  const training = trainingCard(overview.refresh, gallery);

  return {
    element: h(
      "div",
      { class: "page stack teach" },
      heading(TITLE),
      problems,
      tidy,
      guide.suggestions,
      h("div", { class: "studio" }, stage.element, guide.element, guide.picker),
      training.element,
      gallery.element,
    ),
    update() {
      stage.update();
      guide.update();
      training.update();
      overview.update([state.server.run, state.training.state, state.training.model]);
    },
    leave() {
      stage.leave();
      overview.stop();
      release();
    },
  };
}
