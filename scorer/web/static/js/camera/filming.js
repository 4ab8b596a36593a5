// Makes this device the camera, by sending its frames to the server as JPEG files.

import { request, send } from "../api.js";
import { recall, remember } from "../device.js";
import { h } from "../dom.js";
import { openDialog, toast } from "../notices.js";
import { certificateWarnings } from "../pages/invite.js";
import { announce, state } from "../state.js";

const FRAME_MS = 50;
const BEHIND_MS = 1200;
const LONGEST_WAIT_MS = 4000;
const MOST_WAITING = 40;
const LONGEST_SIDE = 1280;
const TROUBLES = {
  NotAllowedError: "The browser may not use the camera. Allow it in this site's settings.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "The camera is busy. Close other programs that use it.",
};

const randomName = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
// A tab keeps its name through a reload, and so carries on filming.
const tab = (window.name ||= randomName());
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let film = null;

export const isFilming = () => film !== null;

export function resumeFilming() {
  if (state.camera.source === "browser" && state.camera.device.endsWith(`#${tab}`)) startFilming();
}

/** The server keeps marks and mirroring for each browser and lens: what comes before the `#`. */
function deviceName(track) {
  const browser = recall("browser") ?? randomName();
  remember("browser", browser);
  return `${browser}/${track.label.replaceAll("#", "").slice(0, 100)}#${tab}`;
}

export async function startFilming(lens) {
  if (!navigator.mediaDevices?.getUserMedia) return offerSecurePage();
  stopFilming();
  const mine = (film = {
    lens,
    waiting: [],
    video: h("video", { class: "unseen", playsinline: true, "aria-hidden": "true" }),
  });
  document.body.append(mine.video);
  try {
    await openLens(mine);
  } catch (error) {
    toast(TROUBLES[error.name] ?? `The camera did not start: ${error.message}`);
    return stopFilming(mine);
  }
  mine.device = deviceName(mine.track);
  if (film === mine && (await send({ type: "camera", source: "browser", device: mine.device }))) {
    if (lens) remember("lens", lens);
    await Promise.race([takeFrames(mine), sendFrames(mine)]);
  }
  stopFilming(mine);
}

export function stopFilming(which = film) {
  which?.track?.stop();
  which?.video.remove();
  if (film === which) film = null;
  announce();
}

export async function nextLens() {
  const lenses = (await navigator.mediaDevices.enumerateDevices()).filter(
    ({ kind }) => kind === "videoinput",
  );
  if (lenses.length < 2) return toast("This device has only one camera.", "note");
  const current = lenses.findIndex(
    ({ deviceId }) => deviceId === film?.track?.getSettings().deviceId,
  );
  startFilming(lenses[(current + 1) % lenses.length].deviceId);
}

async function openLens(mine) {
  const last = recall("lens");
  const usual = last ? { deviceId: last } : { facingMode: "environment" };
  const which = mine.lens ? { deviceId: { exact: mine.lens } } : usual;
  const stream = await navigator.mediaDevices.getUserMedia({
    video: { ...which, width: 1280, height: 720 },
  });
  [mine.track] = stream.getVideoTracks();
  Object.assign(mine.video, { srcObject: stream, muted: true });
  await mine.video.play();
}

/** Frames are taken at an even pace whatever the network does, and each carries its own time. */
async function takeFrames(mine) {
  const canvas = h("canvas");
  while (film === mine) {
    if (mine.track.readyState === "ended") await openLens(mine).catch(() => pause(2000));
    const time = performance.now();
    const jpeg = grab(mine, canvas);
    if (jpeg) enqueue(mine.waiting, { time, jpeg });
    await pause(time + FRAME_MS - performance.now());
  }
}

/** On a slow network the frames thin out evenly. Those of an outage are given up. */
function enqueue(waiting, frame) {
  waiting.push(frame);
  while (frame.time - waiting[0].time > LONGEST_WAIT_MS) waiting.shift();
  if (waiting.length <= MOST_WAITING) return;
  const spans = waiting.slice(2).map(({ time }, n) => time - waiting[n].time);
  waiting.splice(1 + spans.indexOf(Math.min(...spans)), 1);
}

/** One at a time, so that they arrive in order. */
async function sendFrames(mine) {
  let sentUpTo = 0;
  while (film === mine) {
    const frame = mine.waiting.shift();
    if (!frame) {
      await pause(FRAME_MS / 5);
      continue;
    }
    // Well behind, skip the more frames the further behind, until the network has caught up.
    const late = performance.now() - frame.time;
    if (late > BEHIND_MS && frame.time - sentUpTo < late / 12) continue;
    sentUpTo = frame.time;
    const query = new URLSearchParams({ device: mine.device, time: frame.time / 1000 });
    const patience = AbortSignal.timeout?.(2 * LONGEST_WAIT_MS);
    try {
      await request(`/camera/frame?${query}`, "POST", frame.jpeg, patience);
    } catch ({ status }) {
      const isOff = state.camera.source === "none";
      const why = isOff ? "The camera has been turned off." : "Another camera has taken over.";
      if (status === 409) return film === mine && toast(why, "note");
      await pause(500);
    }
  }
}

/** Nothing is sent from a camera that has stopped, so that the server reports it as frozen. */
function grab({ video, track }, canvas) {
  if (video.paused) video.play().catch(() => {});
  if (track.muted || track.readyState === "ended" || video.paused || !video.videoWidth) return null;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) =>
    Math.round(side * scale),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d").drawImage(video, 0, 0, width, height);
  // toBlob waits for the browser to be idle, which can take a second on a busy one.
  const text = atob(canvas.toDataURL("image/jpeg", 0.82).split(",")[1]);
  const bytes = new Uint8Array(text.length);
  for (let n = 0; n < text.length; n++) bytes[n] = text.charCodeAt(n);
  return new Blob([bytes]);
}

function offerSecurePage() {
  const link = state.server.lan?.secure_link;
  if (!link) return toast("This browser offers no camera.");
  const hash = location.hash.startsWith("#/place") ? location.hash : "#/camera";
  const address = Object.assign(new URL(link), { hostname: location.hostname, hash });
  openDialog(
    "The camera needs the secure page",
    h(
      "p",
      {},
      "Browsers share a camera only over HTTPS. The game made its own certificate, so yours will warn you once. Tap these two things:",
    ),
    certificateWarnings(),
    h("a", { class: "button primary", href: address.href }, "Open the secure page"),
    h("p", { class: "muted" }, "Or stay here, and score each throw with the Photo button."),
  ).classList.add("narrow");
}
