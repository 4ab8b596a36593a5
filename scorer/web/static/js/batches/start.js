// Where a batch begins: what to drop, the blank tally sheets, and the batches counted before.

import { request, told } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { confirmFirst } from "../notices.js";
import { download } from "../pages/parts.js";
import { chooser } from "./picking.js";

export const choosers = (use, verb, classes = null) => [
  chooser([icon("folder"), `${verb} a folder`], { webkitdirectory: true }, use, classes),
  chooser([icon("photo"), `${verb} files`], { multiple: true }, use),
];

export function confirmDeleting({ id, name }, then) {
  const kept = "Only Swineherd’s copies go. Your own files stay, and so does what you settled.";
  confirmFirst(`Delete ${name}?`, kept, "Delete", async () => {
    if (await told(request(`/batches/${id}`, "DELETE"))) then();
  });
}

function earlier(batch, refresh) {
  const when = new Date(batch.made).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li",
    { class: "row" },
    h("a", { class: "grow", href: `#/photos/${batch.id}` }, h("bdi", {}, batch.name), `, ${when}`),
    h(
      "button",
      {
        class: "quiet",
        "aria-label": `Delete ${batch.name}`,
        onclick: () => confirmDeleting(batch, refresh),
      },
      icon("bin"),
    ),
  );
}

export const startCards = ({ limits, batches }, use, refresh) => [
  h(
    "section",
    { class: "card stack drop-here" },
    h("h2", {}, "Drop a folder here"),
    h(
      "p",
      {},
      "Photos and videos of throws are scored. Tallies can be Excel, OpenDocument or CSV. ",
      "For a class, give each group a folder inside it.",
    ),
    h("div", { class: "row" }, choosers(use, "Choose", "primary")),
    h(
      "small",
      {},
      `Up to ${limits.files.toLocaleString("en")} files and ${limits.gigabytes} GB, `,
      `with no file over ${limits.file_gigabytes} GB. They are copied to the computer that runs `,
      "Swineherd, and go nowhere else.",
    ),
  ),
  h(
    "section",
    { class: "card stack" },
    h("h2", {}, "Blank tally sheets"),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button", href: "/api/tally-sheet", target: "_blank" }, "One to print"),
      download("A spreadsheet", "/tally-sheet?format=xlsx"),
    ),
  ),
  batches.length > 0 &&
    h(
      "section",
      { class: "card stack" },
      h("h2", {}, "Counted before"),
      h(
        "ul",
        { class: "stack" },
        batches.map((batch) => earlier(batch, refresh)),
      ),
    ),
];
