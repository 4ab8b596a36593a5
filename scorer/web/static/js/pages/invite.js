import { h } from "../dom.js";
import { openDialog } from "../notices.js";
import { state } from "../state.js";

const code = (title, text, link, secure) =>
  h(
    "div",
    { class: "row invitation" },
    h("img", { src: `/api/invitation.svg?secure=${secure}`, alt: `QR code: ${title}` }),
    h(
      "div",
      { class: "stack grow" },
      h("h3", {}, title),
      h("p", { class: "muted" }, text),
      h("code", {}, link),
    ),
  );

export const invitation = () =>
  code(
    "Join from a phone",
    "Scan this on the same Wi-Fi, to follow the score and bank.",
    state.server.lan.link,
    false,
  );

export function invite() {
  const { lan } = state.server;
  openDialog(
    "Other devices",
    lan
      ? [
          invitation(),
          code(
            "Be the camera",
            "This one opens the secure page, which a camera needs. The browser will warn once about the game's own certificate.",
            lan.secure_link,
            true,
          ),
          h("p", { class: "muted" }, lan.advice),
          lan.others?.length > 0 &&
            h("p", { class: "muted" }, `This computer's other addresses: ${lan.others.join(", ")}`),
        ]
      : h(
          "p",
          {},
          "Only this computer can reach the game. To let phones and a TV join, start it with ",
          h("code", {}, "swineherd play --lan"),
          ".",
        ),
  );
}
