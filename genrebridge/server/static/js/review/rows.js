// How a row looks: in the table.

import { counted, html, scoreBar } from "../dom.js";
import { RELATIONS } from "./sheet.js";

const STATUS_NAMES = { "no-match": "no match" };

const cell = (name, ...children) => html("span", { class: name, role: "gridcell" }, children);
export const statusBadge = ({ status }) =>
  html("span", { class: `badge ${status}` }, STATUS_NAMES[status] ?? status);

function tagCell(name, tag, facts = []) {
  const context = [
    ...facts,
    tag.parents.length && `under ${tag.parents.join(", ")}`,
    tag.other_labels.map((label) => label.text).join(", "),
    tag.notes[0],
  ];
  return cell(
    name,
    html("b", { class: "clipped" }, tag.label),
    html("small", { class: "clipped" }, context.filter(Boolean).join(" · ")),
  );
}

function verdictButton(row, status, label, sign, action) {
  const pressed = row.status === status;
  const attributes = { class: status, title: label, "aria-label": label, "aria-pressed": String(pressed) };
  return html("button", { ...attributes, tabindex: -1, "data-action": pressed ? "clear" : action }, sign);
}

/** What the person must know of a row before anything else. */
function warningBadge(row, { isUnsaved, isStuck, isBehind, hasNote, isRefused }) {
  const [, text, kind] =
    [
      [isUnsaved && isStuck, "not saved", "error"],
      [isUnsaved, "saving…", ""],
      [isBehind, "saved", ""],
      [isRefused, "changed elsewhere", "error"],
      [hasNote, "note not saved", "warning"],
      [row.clash, "not exported", "warning"],
      [row.another_look, "look again", "warning"],
    ].find(([holds]) => holds) ?? [];
  return text && html("span", { class: `badge mark ${kind}` }, text);
}

/** The cells of a row. A button names its action in `data-action`. */
export function rowCells(row, { tags, sure }, { canDecide, showSystem, ...marks }) {
  const source = tags[row.source];
  const buttons = row.target
    ? [
        verdictButton(row, "accepted", "Accept", "✓", "accept"),
        verdictButton(row, "rejected", "Reject", "✕", "reject"),
      ]
    : [
        verdictButton(row, "no-match", "Confirm that nothing matches", "✓", "accept"),
        html(
          "button",
          { title: "Add a pair", "aria-label": "Add a pair", tabindex: -1, "data-action": "add" },
          "+",
        ),
      ];
  const isScored = row.status === "proposed" && row.confidence !== null;
  return [
    tagCell("source", source, [source.is_head ? "head of several tags" : showSystem && source.system, source.items && counted(source.items, "item")]),
    cell(
      "relation",
      row.relation &&
        html(
          "span",
          { class: `pill ${row.relation}` },
          html("i", {}, RELATIONS[row.relation].sign),
          row.relation,
        ),
    ),
    row.target ? tagCell("target", tags[row.target]) : cell("target", html("em", {}, "nothing")),
    cell(
      "confidence",
      isScored ? scoreBar(row.confidence, row.confidence < sure ? "low" : "") : statusBadge(row),
      warningBadge(row, marks),
    ),
    cell("verdict", canDecide && buttons),
  ];
}
