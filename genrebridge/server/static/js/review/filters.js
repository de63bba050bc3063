// Which rows to show, and in what order.

import { byId, offer } from "../dom.js";
import { folded, squeezed } from "../text.js";
import { RELATIONS } from "./sheet.js";

const NAMES = ["search", "status", "relation", "system", "order"];
const alphabet = new Intl.Collator();

export class Filters {
  fields = Object.fromEntries(NAMES.map((name) => [name, byId(`review-${name}`)]));

  constructor(bridge, onChange) {
    offer(this.fields.relation, Object.keys(RELATIONS));
    offer(
      this.fields.system,
      bridge.sources.map((source) => source.name),
      2,
    );
    for (const field of Object.values(this.fields)) field.addEventListener("input", onChange);
  }

  get values() {
    return Object.fromEntries(NAMES.map((name) => [name, this.fields[name].value]));
  }

  read(parameters) {
    for (const name of NAMES) this.fields[name].value = parameters.get(name) ?? "";
  }

  /** The rows that fit, and those that `stay` whether they do or not. */
  apply({ rows, tags, sure }, stay = () => false) {
    const { search, status, relation, system, order } = this.values;
    const words = folded(search)
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => [word, squeezed(word)]);
    const hasStatus =
      {
        doubtful: (row) => row.status === "proposed" && row.confidence < sure,
        attention: (row) => row.another_look || row.clash,
      }[status] ?? ((row) => !status || status.split(" ").includes(row.status));
    const holds = (row, word) =>
      tags[row.source].holds(...word) || tags[row.target]?.holds(...word) || folded(row.comment).includes(word[0]);
    const fits = (row) =>
      hasStatus(row) &&
      (!relation || row.relation === relation) &&
      (!system || tags[row.source].system === system) &&
      words.every((word) => holds(row, word));
    const kept = rows.filter((row) => stay(row) || fits(row));
    const sought = squeezed(search);
    const compare = {
      items: (first, second) => (second.items ?? 0) - (first.items ?? 0),
      name: (first, second) => alphabet.compare(first.label, second.label),
      "": (first, second) => (sought ? (squeezed(second.tag) === sought) - (squeezed(first.tag) === sought) : 0),
    }[order];
    return kept.sort((first, second) => compare(tags[first.source], tags[second.source]));
  }
}
