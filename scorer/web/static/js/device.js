// What belongs to this one device: its preferences, its screen and its photos.

import { h } from "./dom.js";
import { toast } from "./notices.js";

const LARGEST_PHOTO_MB = 32;

/** Whether to offer what only the game's own computer may do. The server checks for itself. */
export const isOwnComputer = ["127.0.0.1", "localhost"].includes(location.hostname);

// Storage throws where the browser is set to block it.
export function recall(name, otherwise, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(`swineherd.1.${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value, storage = "localStorage") {
  try {
    window[storage].setItem(`swineherd.1.${name}`, JSON.stringify(value));
  } catch {}
}

/** Browsers grant a wake lock only on HTTPS and loopback. Elsewhere a silent video does the job. */
export function keepAwake() {
  let lock = null;
  let video = null;
  async function ask(event) {
    if (document.hidden || lock?.released === false) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (lock || !(event || video)) return;
    video ??= h("video", {
      src: "/static/awake.mp4",
      playsinline: true,
      loop: true,
      // Safari lets the screen sleep once a video has looped, so it never reaches its end.
      ontimeupdate: () => video.currentTime > 2 && (video.currentTime = 0),
    });
    video.play().catch(() => {});
  }
  for (const event of ["visibilitychange", "click", "keydown"])
    document.addEventListener(event, ask);
  ask();
}

/** A hidden file input that opens a phone's camera, even without HTTPS. Call `click()` on it. */
export function photoInput(use) {
  const input = h("input", {
    type: "file",
    accept: "image/*",
    capture: "environment",
    hidden: true,
    async onchange() {
      const [file] = input.files;
      if (file?.size > LARGEST_PHOTO_MB * 2 ** 20)
        toast(`A photo may be ${LARGEST_PHOTO_MB} MB at most.`);
      else if (file?.size === 0) toast("That file is empty.");
      else if (file) await use(file);
      input.value = "";
    },
  });
  return input;
}
