// What belongs to this one device: its preferences, its screen and its photos.

import { h } from "./dom.js";

// Storage throws where the browser is set to block it.
export function recall(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`swineherd.1.${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`swineherd.1.${name}`, JSON.stringify(value));
  } catch {}
}

/** Browsers grant a wake lock only on HTTPS and loopback. Elsewhere a silent video does the job. */
export function keepAwake() {
  let lock = null;
  let video = null;
  async function ask() {
    if (document.hidden || lock?.released === false) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (lock || !navigator.userActivation?.hasBeenActive) return;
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
      if (input.files.length) await use(input.files[0]);
      input.value = "";
    },
  });
  return input;
}
