// Toasts and dialogs.

import { $, h } from "./dom.js";
import { icon } from "./icons.js";
import { REST_MS } from "./steady.js";

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `offer` is `{label, action}`, for a button such as Undo. */
export function toast(text, mood = "trouble", offer = null) {
  const tray = $("#toasts");
  function accept() {
    note.remove();
    offer.action();
  }
  const note = h(
    "p",
    { class: ["toast", mood] },
    h("span", {}, sentence(text)),
    offer && h("button", { onclick: accept }, offer.label),
  );
  tray.replaceChildren(
    ...[...tray.children].filter((old) => old.textContent !== note.textContent).slice(-2),
    note,
  );
  // Showing it afresh puts it above any dialog that is open.
  tray.togglePopover?.(false);
  tray.togglePopover?.(true);
  setTimeout(() => note.remove(), (offer ? 8000 : 3500) + 40 * text.length);
}

export const closeDialog = () => $("dialog[open]")?.close();

/**
 * One at a time. Escape, the cross and a tap outside all close it. No button has the focus at
 * first, so that a stray Space or Enter chooses nothing.
 */
export function openDialog(title, ...content) {
  closeDialog();
  const opened = performance.now();
  const isOutside = ({ target, detail, timeStamp }) =>
    target === dialog && detail < 2 && timeStamp - opened > REST_MS;
  const dialog = h(
    "dialog",
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onmousedown: (event) => isOutside(event) && dialog.close(),
    },
    h(
      "div",
      { class: "sheet stack", tabindex: -1 },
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
  if (!$("[autofocus]", dialog)) $(".sheet", dialog).focus({ preventScroll: true });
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
