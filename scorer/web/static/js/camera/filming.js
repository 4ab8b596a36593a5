// Makes this device the camera, by sending its frames to the server as JPEG files.

import { request, send } from "../api.js";
import { h } from "../dom.js";
import { openDialog, toast } from "../notices.js";
import { announce, state } from "../state.js";

const FRAME_MS = 50;
const LONGEST_SIDE = 1280;
const TROUBLES = {
  NotAllowedError: "The browser may not use the camera. Allow it in this site's settings.",
  NotFoundError: "This device has no camera.",
  NotReadableError: "The camera is busy. Close other programs that use it.",
};

// A tab keeps its name through a reload, and so carries on filming.
const device = (window.name ||= crypto.getRandomValues(new Uint32Array(2)).join("-"));
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let film = null;

export const isFilming = () => film !== null;

export function resumeFilming() {
  if (state.camera.source === "browser" && state.camera.device === device) startFilming();
}

export async function startFilming(lens) {
  if (!navigator.mediaDevices?.getUserMedia) return offerSecurePage();
  stopFilming();
  const mine = (film = {
    lens,
    video: h("video", { class: "unseen", playsinline: true, "aria-hidden": "true" }),
  });
  document.body.append(mine.video);
  try {
    await openLens(mine);
  } catch (error) {
    toast(TROUBLES[error.name] ?? `The camera did not start: ${error.message}`);
    return stopFilming(mine);
  }
  if (film === mine && (await send({ type: "camera", source: "browser", device })))
    await sendFrames(mine);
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
  const which = mine.lens ? { deviceId: { exact: mine.lens } } : { facingMode: "environment" };
  const stream = await navigator.mediaDevices.getUserMedia({
    video: { ...which, width: 1280, height: 720 },
  });
  [mine.track] = stream.getVideoTracks();
  Object.assign(mine.video, { srcObject: stream, muted: true });
  await mine.video.play();
}

/** One frame is encoded while the one before travels, and they arrive in order. */
async function sendFrames(mine) {
  const canvas = h("canvas");
  let travelling = null;
  while (film === mine) {
    if (mine.track.readyState === "ended") await openLens(mine).catch(() => pause(2000));
    const time = performance.now();
    const jpeg = await grab(mine, canvas);
    const refusal = await travelling;
    if (refusal?.status === 409)
      return film === mine && toast("Another camera has taken over.", "note");
    if (refusal) await pause(1000);
    const address = `/camera/frame?device=${encodeURIComponent(device)}&time=${time / 1000}`;
    travelling =
      jpeg && !refusal
        ? request(address, "POST", jpeg).then(
            () => null,
            (error) => error,
          )
        : null;
    await pause(time + FRAME_MS - performance.now());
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
  const address = Object.assign(new URL(link), { hostname: location.hostname, hash: "#/camera" });
  openDialog(
    "The camera needs the secure page",
    h(
      "p",
      {},
      "Browsers share a camera only over HTTPS. The game made its own certificate, so yours will warn you once: choose “Advanced” or “Show details”, and go on.",
    ),
    h("a", { class: "button primary", href: address.href }, "Open the secure page"),
    h("p", { class: "muted" }, "Or stay here, and score each throw with the Photo button."),
  ).classList.add("narrow");
}
