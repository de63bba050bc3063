// The selected row in full, with its buttons, what they would move, and its note.

import { latestOnly } from "../api.js";
import { byId, factList, html, notice, show } from "../dom.js";
import { linkTo } from "../routes.js";
import { effectLines, movedText, preview } from "./effects.js";
import { statusBadge } from "./rows.js";
import { RELATIONS, isOpen, keyOf } from "./sheet.js";

const labelText = ({ text, language }) => (language ? `${text} (${language})` : text);

function tagDetails(tag) {
  return html(
    "section",
    {},
    html("p", { class: "caption" }, tag.is_head ? "A word that several tags are built on" : tag.system),
    html("h3", { title: tag.iri }, tag.label),
    factList({
      Under: tag.parents.join(", "),
      Also: tag.other_labels.map(labelText).join(", "),
      Id: tag.ids.join(", "),
      Items: tag.items?.toLocaleString("en"),
      Notes: tag.notes.length && tag.notes.map((note) => html("p", {}, note)),
    }),
  );
}

function sides(row, tags, canDecide) {
  const [source, target] = [tags[row.source], tags[row.target]];
  const why = linkTo("why", { tag: source.tag, target: target?.tag, system: source.system });
  const link = html(
    "section",
    { class: "linking" },
    html(
      "p",
      {},
      html("b", {}, row.relation ? `${row.relation}: ${RELATIONS[row.relation].meaning}` : "No target tag"),
      statusBadge(row),
    ),
    (isOpen(row) || !canDecide) && row.comment && html("p", { class: "hint" }, row.comment),
    row.in_bridge && html("p", { class: "hint" }, "This decision came with the bridge."),
    html("a", { href: why }, "Show why"),
    row.another_look && notice(`Look again: ${row.another_look}.`, "warning"),
    row.clash && notice(`Exports leave this out: ${row.clash}.`, "warning"),
  );
  return [tagDetails(source), link, target && tagDetails(target)];
}

function buttons(row) {
  const button = (action, text, key, attributes = {}) =>
    html("button", { "data-action": action, ...attributes }, text, html("kbd", {}, key));
  const retype = ([name, { meaning }], index) =>
    button(name, name, String(index + 1), { title: meaning, "aria-pressed": String(name === row.relation) });
  return [
    html(
      "div",
      { class: "verdicts" },
      button("accept", row.target ? "Accept" : "Confirm", "A", { class: "accepted" }),
      row.target && button("reject", "Reject", "R", { class: "rejected" }),
      !isOpen(row) && button("clear", "Clear", "C"),
    ),
    row.target && [
      html("p", { class: "caption" }, "Accept as"),
      html("div", { class: "relations" }, Object.entries(RELATIONS).map(retype)),
    ],
    html(
      "div",
      { class: "verdicts" },
      button("add", row.target ? "Another target" : "Choose a target", "N"),
      row.target && button("no-match", "Nothing fits", "0"),
    ),
  ];
}

async function effectsOf(row, signal) {
  const { source, target, relation } = row;
  const [accepting, refusing] = await Promise.all([
    target && row.status !== "accepted" && preview([{ source, target, relation, verdict: "accept" }], signal),
    row.status !== "no-match" && preview([{ source, verdict: "no-match" }], signal),
  ]);
  return [
    accepting && effectLines("Accepting", accepting),
    refusing && html("p", { class: "hint" }, `“Nothing fits” moves ${movedText(refusing.moved)}.`),
  ];
}

/** Gives the function that shows a row, or none. The note's field stays, so that typing is never cut short. */
export function detailsPanel(sheet, canDecide) {
  const [about, deciding, choices, effects, note] = ["sides", "deciding", "buttons", "effects", "note"].map(
    (name) => byId(`review-${name}`),
  );
  const nextSignal = latestOnly();
  let [shownKey, shownRevision] = [null, null];

  return async (row, noteText) => {
    const key = row && keyOf(row);
    if (key !== shownKey || document.activeElement !== note) note.value = noteText;
    if (key === shownKey && sheet.revision === shownRevision) return;
    [shownKey, shownRevision] = [key, sheet.revision];
    const signal = nextSignal();
    deciding.hidden = !(row && canDecide);
    show(about, row ? sides(row, sheet.tags, canDecide) : notice("No row is selected."));
    if (deciding.hidden) return;
    show(choices, buttons(row));
    show(effects);
    const lines = await effectsOf(row, signal).catch(() => []);
    if (!signal.aborted) show(effects, lines);
  };
}
