// Pictures of poses and throws, and the ways to pick one.

import { request } from "./api.js";
import { fill, h } from "./dom.js";
import { REST_MS } from "./steady.js";

export const catalogue = { poses: [], throws: [] };
export const loadCatalogue = async () => Object.assign(catalogue, await request("/throws"));

export const poseLabel = (name) => catalogue.poses.find((pose) => pose.name === name)?.label ?? "";
export const isBust = (thrown) => thrown.points === 0;
export const pointsText = (thrown) => (isBust(thrown) ? "0" : `+${thrown.points}`);
export const oneIn = ({ chance }) => `1 in ${Math.round(1 / chance).toLocaleString("en")} throws`;

/** The fields that a command takes. */
export const bare = ({ first, second, contact }) => ({ first, second, contact });

export const posePicture = (name) =>
  h("img", {
    class: ["pose", name],
    src: `/static/poses/${name}.webp`,
    alt: "",
    draggable: "false",
  });

export function throwPicture(thrown) {
  const names = thrown.contact === "apart" ? [thrown.first, thrown.second] : [thrown.name];
  return h("span", { class: "poses" }, names.map(posePicture));
}

/** Which side was up makes no difference to the score, but it does to the statistics. */
function side(thrown) {
  if (thrown.contact !== "apart" || isBust(thrown)) return "";
  const lying = [thrown.first, thrown.second].find((pose) => pose.startsWith("side_"));
  return { side_dot: "dot", side_no_dot: "no dot" }[lying] ?? "";
}

export function throwCard(thrown, pick, { sides = true } = {}) {
  const note = sides && side(thrown);
  return h(
    "button",
    {
      class: ["throw-card", isBust(thrown) && "bust"],
      "aria-label": note ? `${thrown.label}, ${note}` : thrown.label,
      "aria-description": `${thrown.points} points`,
      onclick: () => pick(thrown),
    },
    throwPicture(thrown),
    h("span", { class: "name" }, thrown.label, note && h("small", {}, ` ${note}`)),
    !isBust(thrown) && h("span", { class: "worth", "data-badge": thrown.points }),
  );
}

export const throwGrid = (throws, pick, options) =>
  h(
    "div",
    { class: "throw-grid" },
    throws.map((thrown) => throwCard(thrown, pick, options)),
  );

/**
 * One tap for each pig. `press(key)` takes 1 to 6, O and Y, and says whether it knew the key;
 * `clear()` forgets a first pig.
 */
export function posePad(pick) {
  const prompt = h("p", { class: "prompt", "aria-live": "polite" });
  let first = null;
  let justFinished = null;

  function begin(pose) {
    first = pose;
    fill(
      prompt,
      pose
        ? [
            posePicture(pose),
            `${poseLabel(pose)} and…`,
            h("button", { class: "quiet", onclick: () => begin(null) }, "Clear"),
          ]
        : "Tap how each pig landed",
    );
  }
  function finish(thrown) {
    begin(null);
    pick(thrown);
  }
  const tap = (pose) => (first ? finish({ first, second: pose, contact: "apart" }) : begin(pose));

  /** The second half of a double tap on a throw's last pig would begin another throw. */
  function click({ detail, currentTarget: key }, action) {
    if (!first && detail && (detail > 1 || key === justFinished)) return;
    action();
    if (first) return;
    justFinished = key;
    setTimeout(() => justFinished === key && (justFinished = null), REST_MS);
  }

  const keys = [
    ...catalogue.poses.map(({ name, label }, n) => [`${n + 1}`, name, label, () => tap(name)]),
    ["O", "oinker", "Oinker", () => finish({ contact: "touching" })],
    ["Y", "piggyback", "Piggyback", () => finish({ contact: "stacked" })],
  ];
  const buttons = keys.map(([key, name, label, action], n) =>
    h(
      "button",
      {
        class: ["throw-card", n >= catalogue.poses.length && "bust"],
        "aria-label": label,
        "aria-keyshortcuts": key,
        "data-repeat": n < catalogue.poses.length,
        onclick: (event) => click(event, action),
      },
      h("span", { class: "poses" }, posePicture(name)),
      h("span", { class: "name" }, label),
      h("kbd", { "data-badge": key }),
    ),
  );
  begin(null);
  return {
    element: h("div", { class: "pad" }, prompt, h("div", { class: "keys" }, buttons)),
    clear: () => first && begin(null),
    press(key) {
      const action = keys.find(([known]) => known === key.toUpperCase())?.[3];
      action?.();
      return Boolean(action);
    },
  };
}
