// Starts the page, and shows the view that the address asks for.

import { caller, followCallouts } from "./caller.js";
import { isFilming, resumeFilming, stopFilming } from "./camera/filming.js";
import { keepAwake } from "./device.js";
import { $, h, redraw } from "./dom.js";
import { gamePage } from "./game/view.js";
import { showRules } from "./game/rules.js";
import { icon } from "./icons.js";
import { closeDialog } from "./notices.js";
import { cameraPage } from "./pages/camera.js";
import { historyPage } from "./pages/history.js";
import { invite, keepTheKey } from "./pages/invite.js";
import { lobbyPage } from "./pages/lobby.js";
import { photosPage } from "./pages/photos.js";
import { placingPage } from "./pages/placing.js";
import { playersPage } from "./pages/players.js";
import { settings } from "./pages/settings.js";
import { statsPage } from "./pages/stats.js";
import { teachPage } from "./pages/teach.js";
import { connect, onChange, state } from "./state.js";
import { guardTaps } from "./steady.js";
import { loadCatalogue } from "./throws.js";

const PAGES = new Map(
  Object.entries({
    new: lobbyPage,
    camera: cameraPage,
    place: placingPage,
    history: historyPage,
    photos: photosPage,
    players: playersPage,
    stats: statsPage,
    teach: teachPage,
  }),
);
const OFFLINE = {
  offline: "The game is out of reach. Reconnecting…",
  refused: "This device is no longer invited. Scan the game's QR code again.",
};

let shown = { key: null, page: null };

function stoppedPage() {
  queueMicrotask(stopFilming);
  return {
    element: h(
      "div",
      { class: "page stack stopped" },
      h("img", { src: "/static/pig.svg", alt: "" }),
      h("h1", {}, "Swineherd has stopped"),
      h("p", {}, !state.server.demo && "Your games are saved. ", "You can close this page."),
    ),
  };
}

/** A page is `{element, update?, leave?, isBeingFilledIn?}`. */
function route() {
  const [, name, id] = location.hash.match(/^#\/(\w+)(?:\/(\w+))?(?:\?.*)?$/) ?? [];
  const { game } = state.table;
  const [address] = location.hash.split("?");
  const page = state.server.quit ? stoppedPage : PAGES.get(name);
  const home = game ? `${game.id} ${game.started}` : "lobby";
  const key = state.server.quit ? "stopped" : page ? address : home;
  if (key === shown.key) return;
  if (shown.key === "lobby" && !page && shown.page.isBeingFilledIn()) {
    history.replaceState(null, "", (shown.key = "#/new"));
    return;
  }
  const previous = shown.page;
  shown = { key, page: null };
  previous?.leave?.();
  closeDialog();
  shown.page = (page ?? (game ? gamePage : lobbyPage))(id);
  $("#page").replaceChildren(shown.page.element);
  scrollTo(0, 0);
}

function navigation() {
  const link = (href, picture, label) =>
    h("a", { class: "button quiet roomy", href }, icon(picture), label);
  const button = (picture, label, onclick, more) =>
    h(
      "button",
      { class: "quiet", title: label, "aria-label": label, onclick, ...more },
      icon(picture),
    );
  return [
    link("#/new", "add", "New game"),
    link("#/camera", "camera", "Camera"),
    link("#/history", "history", "History"),
    link("#/stats", "stats", "Statistics"),
    link("#/teach", "teach", "Teach"),
    caller.available &&
      button(
        caller.on ? "speak" : "mute",
        caller.on ? "Turn the caller off" : "Turn the caller on",
        caller.toggle,
      ),
    button("rules", "Rules", showRules),
    button("phone", "Add a phone", invite),
    button("settings", "Menu", settings),
  ];
}

function update() {
  $("#nav").hidden = state.server?.quit;
  $("#offline").hidden = state.server?.quit || !(state.link in OFFLINE);
  redraw($("#offline"), state.link, () => OFFLINE[state.link]);
  if (!state.table || !state.server) return;
  keepTheKey();
  if (shown.key === null) queueMicrotask(resumeFilming);
  const badges = [
    state.server.demo && "Demo: a rendered video",
    isFilming() && "Filming",
    state.training.state === "running" && "Training",
  ];
  redraw($("#badges"), badges, () =>
    badges.map((text) => text && h("span", { class: "chip" }, text)),
  );
  redraw($("#nav"), caller.on, navigation);
  route();
  shown.page?.update?.();
  followCallouts();
}

// The secret is in a cookie by now, and has no business on a TV or in a screenshot.
history.replaceState(null, "", location.pathname + location.hash);
await loadCatalogue();
addEventListener("hashchange", update);
onChange(update);
connect();
guardTaps();
keepAwake();
