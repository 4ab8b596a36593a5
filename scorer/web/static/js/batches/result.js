// A batch that has been read: what to settle and choose, and then its report and its photos.

import { request, told } from "../api.js";
import { statisticsCharts } from "../charts.js";
import { h } from "../dom.js";
import { download, plural } from "../pages/parts.js";
import { photoCards } from "./cards.js";
import { chooser } from "./picking.js";
import { choosers, confirmDeleting } from "./start.js";

const CHOICES = {
  photos: "Same throws: count the photos",
  tally: "Same throws: count the tally",
  both: "Different throws: count both",
};

const reviewAddress = (batch, photo = "") =>
  `/static/label.html?${new URLSearchParams({ batch, photo })}`;

function settling(batch, count, showAnyway) {
  return h(
    "section",
    { class: "card stack to-settle" },
    h("h2", {}, `${plural(count, "photo")} to settle`),
    h("p", {}, "Rare poses are the hardest to read, so leaving these out would tilt the result."),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button primary", href: reviewAddress(batch) }, "Settle them"),
      showAnyway && h("button", { onclick: showAnyway }, "Show the report without them"),
    ),
  );
}

function overlaps({ id, overlaps }, refresh) {
  const choose = async (group, choice) => {
    await told(request(`/batches/${id}/choices`, "PUT", { group, choice }));
    refresh();
  };
  const row = ({ group, choice, sentence }) =>
    h(
      "label",
      { class: "row" },
      h("span", { class: "grow" }, sentence),
      h(
        "select",
        { onchange: ({ target }) => choose(group, target.value) },
        Object.entries(CHOICES).map(([value, words]) =>
          h("option", { value, selected: value === choice }, words),
        ),
      ),
    );
  const title = h("h2", {}, "Are a group’s tally and photos the same throws?");
  return overlaps.length > 0 && h("section", { class: "card stack" }, title, overlaps.map(row));
}

function print(id) {
  const report = open(`/api/batches/${id}/report?format=html&inline=true`);
  report?.addEventListener("load", () => report.print());
}

function files(batch, { add, replace }) {
  const row = (name) =>
    h(
      "li",
      { class: "row" },
      h("bdi", { class: "grow" }, name),
      chooser("Replace", {}, (found) => replace(name, found)),
      h("button", { onclick: () => replace(name, []) }, "Take out"),
    );
  const leave = () => (location.hash = "#/photos");
  return h(
    "details",
    { class: "card batch-files" },
    h("summary", {}, "Add, replace or take out files"),
    h("ul", { class: "stack" }, batch.sheets.map(row)),
    h(
      "div",
      { class: "row" },
      choosers(add, "Add"),
      h("button", { class: "danger", onclick: () => confirmDeleting(batch, leave) }, "Delete all"),
    ),
  );
}

/** `tab` is "photos" or "report", or null to let the batch decide. */
export function resultCards(batch, tab, actions) {
  const { id, photos } = batch;
  const doubtful = photos.filter((photo) => photo.doubtful).length;
  const isClass = batch.has_groups || batch.sheets.length > 0;
  const isReport = !photos.length || (tab ? tab === "report" : isClass && !doubtful);
  const tabButton = (name, words, on) =>
    h("button", { "aria-pressed": `${on}`, onclick: () => actions.show(name) }, words);
  async function review({ number }) {
    const item = await told(request(`/batches/${id}/pictures/${number}/review`, "POST", {}));
    if (item) location.assign(reviewAddress(id, item.id));
  }
  return [
    doubtful > 0 && settling(id, doubtful, !isReport && (() => actions.show("report"))),
    isReport && overlaps(batch, actions.refresh),
    h(
      "div",
      { class: "row" },
      photos.length > 0 && [
        tabButton("photos", "Photos", !isReport),
        tabButton("report", "Report", isReport),
      ],
      h("span", { class: "grow" }),
      isReport
        ? [
            h("button", { onclick: () => print(id) }, "Print"),
            download("Report", `/batches/${id}/report?format=html`),
            download("CSV", `/batches/${id}/report?format=csv`),
          ]
        : download("CSV", `/batches/${id}/results.csv`),
    ),
    files(batch, actions),
    isReport ? statisticsCharts(batch.html) : photoCards(id, photos, actions.run, review),
  ];
}
