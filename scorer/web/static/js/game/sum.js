// "I'll add it up": the player gives the turn's total before the page does.

import { aimAt, send } from "../api.js";
import { h, redraw } from "../dom.js";
import { colourOf } from "../players.js";
import { posePicture } from "../throws.js";

const LONGEST = 4;

const term = (picture, points, note) =>
  h("span", { class: "term" }, picture, h("b", {}, points), note && h("small", {}, note));

function terms({ before, poses, bonus, throw: thrown }) {
  const all = [
    before > 0 && term(null, before, "so far"),
    ...[thrown.first, thrown.second].map((pose, n) => term(posePicture(pose), poses[n])),
    bonus > 0 && term(null, bonus, thrown.name === "sider" ? "same side" : "double"),
  ];
  return all.filter(Boolean).map((one, n) => [n > 0 && h("span", {}, "+"), one]);
}

export function createSum() {
  const element = h("section", { class: "sum cover", "aria-label": "Add it up" });
  const given = h("output", { "aria-label": "Your total" });
  const done = h("button", { class: "primary", onclick: () => press("enter") });
  let [asked, typed] = [null, ""];

  function show(text) {
    typed = text;
    given.textContent = typed || "?";
    done.textContent = typed ? "Done" : "Tell me";
  }

  /** Says whether it knew the key. */
  function press(key) {
    if (!asked) return false;
    if (/^\d$/.test(key)) show((typed + key).slice(-LONGEST));
    else if (key === "backspace") show(typed.slice(0, -1));
    else if (key !== "enter") return false;
    else send({ type: "add_up", move: asked.move, total: typed ? Number(typed) : null }, aimAt());
    return true;
  }

  const key = (name, face = name, label = null) =>
    h("button", { "data-repeat": true, "aria-label": label, onclick: () => press(name) }, face);

  return {
    element,
    press,
    update({ sum, game }) {
      asked = sum;
      element.hidden = !sum;
      redraw(element, sum, () => {
        show("");
        if (!sum) return null;
        const style = colourOf(game.players[sum.player]);
        return [
          h("p", { class: "terms", style }, terms(sum), h("span", {}, "="), given),
          h(
            "div",
            { class: "digits" },
            [..."12345"].map((digit) => key(digit)),
            key("backspace", "←", "Rub out"),
            [..."67890"].map((digit) => key(digit)),
            done,
          ),
        ];
      });
    },
  };
}
