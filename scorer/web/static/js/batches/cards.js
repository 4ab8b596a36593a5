// A batch's photos, the doubtful ones first. A tap opens one to put it right.

import { fill, h } from "../dom.js";
import { sentence } from "../notices.js";

const PAGE = 48;

function remark({ doubtful, reason, duplicate_of, corrected, poses }) {
  if (duplicate_of) return `The same throw as ${duplicate_of}`;
  if (doubtful) return sentence(reason ?? "is that right?");
  return corrected ? "As you settled it" : poses.join(", ");
}

/** `run` changes when the photos' numbers may have. */
export function photoCards(batch, photos, run, open) {
  const card = (photo) =>
    h(
      "li",
      { class: photo.doubtful && "flagged" },
      h(
        "button",
        { disabled: !photo.has_picture, onclick: () => open(photo) },
        photo.has_picture &&
          h("img", {
            src: `/api/batches/${batch}/pictures/${photo.number}?${run}`,
            alt: "",
            loading: "lazy",
          }),
        h("b", {}, photo.status === "error" ? "Cannot be read" : photo.headline),
        h("small", {}, photo.status === "error" ? sentence(photo.reason) : remark(photo)),
        h("small", {}, h("bdi", {}, photo.name)),
      ),
    );
  const list = h("ul", { class: "gallery batch-photos" });
  const more = h("button", { onclick: showMore }, "Show more");
  function showMore() {
    const shown = list.children.length;
    fill(list, [...list.children], photos.slice(shown, shown + PAGE).map(card));
    more.hidden = list.children.length === photos.length;
  }
  showMore();
  return [list, more];
}
