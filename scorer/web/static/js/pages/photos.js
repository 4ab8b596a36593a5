// Counts a batch: a class's folder, or anyone's photos. #/photos/ID is one that was sent before.

import { request, told } from "../api.js";
import { dropped, objection, upload } from "../batches/picking.js";
import { resultCards } from "../batches/result.js";
import { startCards } from "../batches/start.js";
import { fill, h } from "../dom.js";
import { sentence, toast } from "../notices.js";
import { heading } from "./parts.js";

const POLL_MS = 400;
const LOOSE = "Your group";

/** By batch, the files that did not arrive. */
const failures = new Map();
let sending = false;
addEventListener("beforeunload", (event) => sending && event.preventDefault());

export function photosPage(id) {
  const body = h("div", { class: "stack" });
  const bar = h("progress", { "aria-label": "Progress" });
  const status = h("p", { role: "status" });
  const working = h("section", { class: "card stack" }, status, bar);
  const listed = () => told(request("/batches"));
  let [limits, batch, tab, isOpen, timer, run] = [null, null, null, true, null, 0];

  function showProgress(verb, done, total) {
    fill(status, total ? `${verb} ${Math.min(done + 1, total)} of ${total} files…` : `${verb}…`);
    Object.assign(bar, { value: done, max: total || 1 });
    if (!working.isConnected) fill(body, working);
  }

  /** What is added goes inside the class's folder, unless it is that folder. */
  function placed(found) {
    const home = batch?.folder ?? LOOSE;
    const isInside = (path) =>
      !path.includes("/") || (batch?.has_groups && path.split("/")[0] !== home.split("/")[0]);
    return found.map(({ path, file }) => ({
      path: isInside(path) ? `${home}/${path}` : path,
      file,
    }));
  }

  async function send(found) {
    const refusal = sending ? "Wait for these files first." : objection(found, limits);
    if (refusal) return toast(refusal);
    const folders = new Set(found.map(({ path }) => path.split("/")[0]));
    const name = folders.size === 1 && !folders.has(LOOSE) ? [...folders][0] : "Photos and tallies";
    const target =
      id ?? (await told(request("/batches", "POST", { name: name.slice(0, 100) })))?.id;
    if (!target) return;
    clearTimeout(timer);
    sending = true;
    failures.set(target, await upload(target, found, (...at) => showProgress("Sending", ...at)));
    sending = false;
    if (id) refresh();
    else if (isOpen) location.hash = `#/photos/${target}`;
  }

  const add = (found) => send(placed(found));

  /** The old file goes only once the new one is there. */
  async function replace(name, [found]) {
    const old = `${batch.folder}/${name}`;
    const path = found && old.replace(/[^/]*$/, () => found.path);
    failures.set(id, found ? await upload(id, [{ path, file: found.file }], () => {}) : []);
    if (path !== old && !failures.get(id).length)
      await told(request(`/batches/${id}/files?${new URLSearchParams({ path: old })}`, "DELETE"));
    refresh();
  }

  function draw() {
    const lost = failures.get(id) ?? [];
    const show = (name) => ((tab = name), draw());
    fill(
      body,
      h("h2", {}, h("bdi", {}, batch.name)),
      lost.length > 0 &&
        h(
          "section",
          { class: "card stack", role: "alert" },
          h("h2", {}, "These did not arrive, and are not counted"),
          lost.map((text) => h("p", {}, text)),
        ),
      resultCards(batch, tab, { add, replace, refresh, show, run }),
    );
  }

  async function refresh() {
    clearTimeout(timer);
    const found = await request(`/batches/${id}`).catch((refusal) => refusal);
    if (!isOpen || sending) return;
    if (found.state === "done") {
      [batch, run] = [found, Date.now()];
      draw();
    } else if (found.state === "reading" || found.status === 0) {
      showProgress("Reading", found.done ?? 0, found.total);
      timer = setTimeout(refresh, POLL_MS);
    } else fill(body, h("p", { class: "card" }, sentence(found.error ?? found.message)));
  }

  async function start() {
    const known = await listed();
    if (!known) return;
    ({ limits } = known);
    if (!id) return fill(body, startCards(known, add, start));
    // Photos may have been settled since.
    await request(`/batches/${id}/count`, "POST", {}).catch(() => {});
    refresh();
  }

  async function drop(event) {
    if (!limits || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const found = await dropped(event.dataTransfer, limits.files).catch((error) =>
      toast(`That folder cannot be read: ${error.message}`),
    );
    if (Array.isArray(found)) add(found);
  }

  const comeBack = ({ persisted }) => persisted && start();
  document.addEventListener("drop", drop);
  addEventListener("pageshow", comeBack);
  start();
  return {
    element: h(
      "div",
      { class: "page batch stack" },
      heading("Photos and tallies", id && h("a", { class: "button", href: "#/photos" }, "Others")),
      body,
    ),
    leave() {
      isOpen = false;
      clearTimeout(timer);
      document.removeEventListener("drop", drop);
      removeEventListener("pageshow", comeBack);
    },
  };
}
