// The dialog that adds, edits and removes network cameras.

import { request, told } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { openDialog, sentence } from "../notices.js";
import { state } from "../state.js";

/** Calls `changed` after a stream is added, edited or removed. */
export async function manageStreams(changed) {
  const listing = await told(request("/cameras"));
  if (!listing) return;
  const refusal = h("p", { role: "alert" });

  async function ask(...what) {
    try {
      await request(...what);
    } catch (error) {
      refusal.textContent = sentence(error.message);
      return;
    }
    dialog.close();
    changed();
  }

  const address = h("input", {
    type: "text",
    inputmode: "url",
    required: true,
    autocomplete: "off",
    spellcheck: "false",
    class: "grow",
    placeholder: "rtsp://192.168.1.20/live",
    "aria-label": "The stream's address",
  });
  const submit = h("button", { class: "primary" }, "Add the stream");
  let replaces = null;
  const add = (event) => {
    event.preventDefault();
    ask("/streams", "POST", { url: address.value, replaces });
  };
  function edit(id, url) {
    [replaces, address.value, submit.textContent] = [id, url, "Save and use it"];
    address.focus();
  }
  const works = state.camera.state === "live";
  const kept = ({ id, name, address }) =>
    h(
      "div",
      { class: "row" },
      h("code", { class: "grow" }, address),
      id === state.camera.id &&
        h("span", { class: "chip" }, works ? "In use" : "In use: no picture"),
      h(
        "button",
        { class: "quiet", "aria-label": `Edit: ${name}`, onclick: () => edit(id, address) },
        icon("edit"),
      ),
      h(
        "button",
        {
          class: "quiet",
          "aria-label": `Remove: ${name}`,
          onclick: () => ask(`/streams/${id}`, "DELETE"),
        },
        icon("bin"),
      ),
    );
  const dialog = openDialog(
    "Network camera",
    listing.may_add_streams
      ? [
          h("p", {}, "Give the stream's address, from the camera's or the phone app's settings."),
          h("form", { class: "row", onsubmit: add }, address, submit),
          refusal,
          listing.cameras.filter(({ kind }) => kind === "stream").map(kept),
        ]
      : h("p", {}, "Streams are added on the computer that runs the game, from this same page."),
  );
  dialog.classList.add("narrow");
}
