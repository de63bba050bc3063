// From an action on a row to a decision, and what else a saved decision did.

import { RELATIONS, isOpen, keyOf } from "./sheet.js";

/** What to send, if anything. A row's own status, as the action, repeats its decision. */
export function decisionFor(row, action, comment = "", isUnsaved = false) {
  const { source, target, relation } = row;
  if (action === "clear") return isOpen(row) && !isUnsaved ? null : { source, target, verdict: "clear" };
  if (action === "no-match" || (!target && action === "accept")) return { source, verdict: "no-match", comment };
  if (!target) return null;
  const verdict = action.startsWith("reject") ? "reject" : "accept";
  return { source, target, verdict, relation: action in RELATIONS ? action : relation, comment };
}

/** Sentences on the earlier decisions that a change overruled, and on the clashes that are new since `before`. */
export function sideEffects(overruled, sheet, before) {
  const name = (iri) => sheet.tags[iri]?.tag;
  const pair = ({ source, target }) => `${name(source)} → ${name(target)}`;
  const replaced = (earlier) =>
    earlier.target
      ? `This replaces the accepted pair ${pair(earlier)}.`
      : `This replaces the decision that nothing fits “${name(earlier.source)}”.`;
  const known = new Set(before.filter((row) => row.clash).map(keyOf));
  const clashing = sheet.rows.filter((row) => row.clash && !known.has(keyOf(row)));
  return [...overruled.map(replaced), ...clashing.map((row) => `Exports leave out ${pair(row)}: ${row.clash}.`)];
}
