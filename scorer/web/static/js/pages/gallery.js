// The pictures kept for training. A deleted one holds its place, with an Undo.

import { request, told } from "../api.js";
import { recall, remember } from "../device.js";
import { fill, h, redraw } from "../dom.js";
import { icon } from "../icons.js";
import { confirmFirst } from "../notices.js";
import { plural } from "./parts.js";
import { caption, snapshot } from "./snapshot.js";
import { setPoses, whichPigDialog } from "./which-pig.js";

const PAGE = 36;
const ORIGINS = {
  capture: "Posed",
  correction: "Corrected in a game",
  confirmation: "Confirmed in a game",
  review: "Labelled by you",
  import: "Imported",
};

export const needsALook = (example) => !example.is_lesson && !example.no_throw;

/** `refresh` fetches the examples again. `deleted` is told of each one that goes. */
export function createGallery(refresh, deleted) {
  const title = h("h2", {});
  const hint = h("p", { class: "muted" });
  const list = h("ul", { class: "gallery" });
  const more = h("button", { onclick: showMore }, "Show more");
  const tiles = new Map();
  const binned = new Map(recall("binned", [], "sessionStorage"));
  let examples = null;
  let shown = PAGE;

  function showMore() {
    shown += PAGE;
    draw();
  }

  function discardWithCare(example) {
    if (example.origin !== "review") return discard(example);
    confirmFirst(
      "Delete your label?",
      `You labelled this in ${example.note}. Without the label, scores and statistics go back to ` +
        "what the model reads there.",
      "Delete it",
      () => discard(example),
    );
  }

  /** Resolves to whether it has gone. */
  async function discard(example) {
    if (binned.has(example.id)) return true;
    binned.set(example.id, example);
    draw();
    if (await told(request(`/examples/${example.id}`, "DELETE"))) deleted(example);
    else binned.delete(example.id);
    await refresh();
    return binned.has(example.id);
  }

  async function restore({ id }) {
    if (!(await told(request(`/examples/${id}/restore`, "POST", {})))) return;
    await refresh();
    binned.delete(id);
    draw();
  }

  async function vouchFor({ id, pigs }) {
    await setPoses(
      id,
      pigs.map(({ pose }) => pose),
    );
    await refresh();
  }

  function footer(example) {
    const action = (label, onclick, kind) => h("button", { class: kind, onclick }, label);
    if (binned.has(example.id)) return action([icon("undo"), "Undo"], () => restore(example));
    if (example.pair)
      return action("Which pig is which?", () => whichPigDialog(example, refresh), "primary");
    if (example.unnamed.length) return h("small", {}, "Still to be labelled");
    if (example.warning) return action("Keep it anyway", () => vouchFor(example));
    return h("small", {}, ORIGINS[example.origin]);
  }

  function tile(example) {
    const gone = binned.has(example.id);
    const label = caption(example);
    if (!tiles.has(example.id)) tiles.set(example.id, h("li", {}));
    const element = tiles.get(example.id);
    element.classList.toggle("gone", gone);
    element.classList.toggle("flagged", !gone && needsALook(example));
    redraw(element, [example, gone], () => [
      snapshot(example, label),
      !gone && example.warning && h("p", { class: "warning" }, example.warning),
      h("p", { class: "caption", title: label }, gone ? "Deleted" : label),
      h(
        "div",
        { class: "footer" },
        footer(example),
        !gone &&
          h(
            "button",
            {
              class: "bin quiet",
              "aria-label": `Delete this picture: ${label}`,
              onclick: () => discardWithCare(example),
            },
            icon("bin"),
          ),
      ),
    ]);
    return element;
  }

  function draw() {
    remember("binned", [...binned].slice(-PAGE), "sessionStorage");
    const kept = examples.filter(({ id }) => !binned.has(id));
    const all = [...kept, ...binned.values()].sort((a, b) => b.saved.localeCompare(a.saved));
    const wanted = all.filter((example, place) => place < shown || needsALook(example)).map(tile);
    if (wanted.length !== list.children.length || wanted.some((li, n) => li !== list.children[n]))
      fill(list, wanted);
    more.hidden = wanted.length === all.length;
    const lessons = kept.filter((example) => example.is_lesson).length;
    fill(title, kept.length ? `${plural(lessons, "picture")} to learn from` : "No pictures yet");
    fill(
      hint,
      kept.length
        ? "Each pig should have a box round it, and the right name. Delete any that do not."
        : "Your shots appear here, and so do the throws that you correct in a game.",
    );
  }

  return {
    element: h("section", { class: "stack", "aria-label": "Pictures" }, title, hint, list, more),
    discard,
    vouchFor,
    show(latest) {
      if (!examples) for (const { id } of latest) binned.delete(id); // Restored since the reload.
      examples = latest;
      draw();
    },
  };
}
