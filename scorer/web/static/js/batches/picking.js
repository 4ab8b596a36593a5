// Files and folders that are dropped or chosen, each as `{path, file}`, and their upload.

import { request } from "../api.js";
import { h } from "../dom.js";

/** What systems keep for themselves. The server passes it over too. */
const isClutter = (path) => /(^|\/)(\.|__MACOSX\/)/.test(path);

async function* walk(entry) {
  if (isClutter(entry.name)) return;
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    yield { path: entry.fullPath.slice(1), file };
    return;
  }
  // A reader gives its folder's entries a hundred at a time.
  const reader = entry.createReader();
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await next(); some.length; some = await next()) {
    for (const inside of some) yield* walk(inside);
  }
}

/** It stops after `most`, so that a whole disk is refused quickly. */
export async function dropped(transfer, most) {
  // The browser empties these as soon as the event has been handled.
  const items = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  for (const [entry, file] of items) {
    for await (const one of entry ? walk(entry) : [{ path: file.name, file }]) {
      if (found.push(one) > most) return found;
    }
  }
  return found;
}

/** A button that opens the browser's dialog. `kind` holds the attributes of its file input. */
export function chooser(content, kind, use, classes = null) {
  const input = h("input", {
    type: "file",
    hidden: true,
    ...kind,
    onchange() {
      const all = [...input.files].map((file) => ({
        path: file.webkitRelativePath || file.name,
        file,
      }));
      input.value = "";
      use(all.filter(({ path }) => !isClutter(path)));
    },
  });
  return [h("button", { class: classes, onclick: () => input.click() }, content), input];
}

const bytes = (found) => found.reduce((sum, { file }) => sum + file.size, 0);

/** Why these cannot be taken, if so. */
export function objection(found, limits) {
  const huge = found.find(({ file }) => file.size > limits.file_gigabytes * 2 ** 30);
  if (!found.length) return "There are no files in that folder.";
  if (found.length > limits.files)
    return `That is over ${limits.files.toLocaleString("en")} files. Count them in parts.`;
  if (huge) return `${huge.path} is over ${limits.file_gigabytes} GB.`;
  if (bytes(found) > limits.gigabytes * 2 ** 30) return `That is over ${limits.gigabytes} GB.`;
  return null;
}

/** Resolves to a sentence for each file that did not arrive. */
export async function upload(batch, found, progress) {
  const failures = [];
  for (const [done, { path, file }] of found.entries()) {
    progress(done, found.length);
    try {
      await request(`/batches/${batch}/files?${new URLSearchParams({ path })}`, "PUT", file);
    } catch (error) {
      failures.push(`${path}: ${error.message}`);
    }
  }
  return failures;
}
