// "Add a phone": switches sharing on and off, and shows how to join.

import { request, told } from "../api.js";
import { isOwnComputer } from "../device.js";
import { $, h, redraw } from "../dom.js";
import { openDialog } from "../notices.js";
import { onChange, state } from "../state.js";
import { toggle } from "./parts.js";

const WARNINGS = [
  ["On an iPhone or iPad", "This Connection Is Not Private", "Show Details", "visit this website"],
  ["On Android", "Your connection is not private", "Advanced", "Proceed to … (unsafe)"],
];

const keyOf = (lan) => lan && new URL(lan.link).searchParams.get("key");

let keptKey = null;

/** Once sharing is on, this computer's pages need the secret too. Using it stores it in a cookie. */
export function keepTheKey() {
  const key = keyOf(state.server.lan);
  if (key && key !== keptKey) request(`/throws?key=${key}`).catch(() => (keptKey = null));
  keptKey = key;
}

function code(title, text, secure) {
  const { lan } = state.server;
  const query = new URLSearchParams({ secure, key: keyOf(lan), at: new URL(lan.link).host });
  return h(
    "div",
    { class: "row invitation" },
    h("img", { src: `/api/invitation.svg?${query}`, alt: `QR code: ${title}` }),
    h(
      "div",
      { class: "stack grow" },
      h("h3", {}, title),
      h("p", { class: "muted" }, text),
      h("code", {}, secure ? lan.secure_link : lan.link),
    ),
  );
}

export const invitation = () =>
  code("Join from a phone", "Scan this on the same Wi-Fi, to follow the score and bank.", false);

/** What phones say of the game's certificate, with the two things to tap. */
export const certificateWarnings = () =>
  h(
    "div",
    { class: "warnings" },
    WARNINGS.map(([device, headline, ...taps]) =>
      h(
        "figure",
        {},
        h("figcaption", { class: "muted" }, device),
        h(
          "div",
          { class: "warning" },
          h("b", {}, headline),
          h(
            "ol",
            {},
            taps.map((tap) => h("li", {}, h("span", {}, tap))),
          ),
        ),
      ),
    ),
  );

function howToJoin(lan) {
  return [
    lan.local &&
      h("p", { class: "problem" }, "This computer is on no network. Join the phone’s Wi-Fi."),
    h(
      "div",
      { class: "menu-columns" },
      invitation(),
      code("Be the camera", "Scan this one to film the table. The phone warns you once.", true),
    ),
    h("p", {}, "That warning is about the game’s home-made certificate. Tap these two things:"),
    certificateWarnings(),
    h("p", { class: "muted" }, lan.advice),
    lan.others.length > 0 &&
      h("p", { class: "muted" }, `This computer's other addresses: ${lan.others.join(", ")}`),
  ];
}

export function invite() {
  const details = h("div", { class: "stack" });
  const sharing = toggle(
    "Let phones and TVs join",
    "Anyone on this Wi-Fi who scans the code can play, see the camera and delete games. " +
      "Switching it off cancels the code.",
    false,
    async (on) => {
      input.disabled = true;
      await told(request("/sharing", on ? "POST" : "DELETE"));
      input.disabled = false;
      update();
    },
  );
  const input = $("input", sharing);

  function update() {
    const { lan } = state.server;
    if (!input.disabled) input.checked = Boolean(lan);
    redraw(details, lan, () => lan && howToJoin(lan));
  }

  update();
  const dialog = openDialog("Add a phone", isOwnComputer && sharing, details);
  dialog.classList.add("wide");
  dialog.addEventListener("close", onChange(update));
}
