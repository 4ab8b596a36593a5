// Toasts and dialogs.

import { $, h } from "./dom.js";
import { icon } from "./icons.js";

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function toast(text, mood = "trouble") {
  const tray = $("#toasts");
  const note = h("p", { class: ["toast", mood] }, sentence(text));
  tray.replaceChildren(
    ...[...tray.children].filter((old) => old.textContent !== note.textContent).slice(-2),
    note,
  );
  // Showing it afresh puts it above any dialog that is open.
  tray.togglePopover?.(false);
  tray.togglePopover?.(true);
  setTimeout(() => note.remove(), 3500 + 40 * text.length);
}

export const closeDialog = () => $("dialog[open]")?.close();

/** One at a time. Escape, the cross and a tap outside all close it. */
export function openDialog(title, ...content) {
  closeDialog();
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onpointerdown: (event) => event.target === dialog && dialog.close(),
    },
    h(
      "div",
      { class: "sheet stack" },
      h(
        "div",
        { class: "row heading" },
        h("h2", { class: "grow" }, title),
        h(
          "button",
          { class: "quiet", "aria-label": "Close", onclick: () => dialog.close() },
          icon("close"),
        ),
      ),
      content,
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmFirst(title, text, verb, action) {
  const proceed = () => {
    closeDialog();
    action();
  };
  openDialog(
    title,
    h("p", {}, text),
    h(
      "div",
      { class: "row" },
      h("button", { class: "danger", onclick: proceed }, verb),
      h("button", { onclick: closeDialog }, "Cancel"),
    ),
  ).classList.add("narrow");
}
