// The rows under review, as the server last gave them. Nothing here is guessed.

import { get } from "../api.js";
import { searchable } from "../text.js";

export const RELATIONS = {
  exact: { sign: "=", meaning: "the same genre" },
  close: { sign: "≈", meaning: "nearly the same" },
  broad: { sign: "<", meaning: "the target is broader" },
  narrow: { sign: ">", meaning: "the target is narrower" },
  related: { sign: "~", meaning: "related, and neither holds the other" },
};

export const keyOf = ({ source, target }) => `${source} ${target ?? ""}`;
export const isOpen = (row) => row.status === "proposed" || row.status === "unmatched";

export class Sheet {
  rows = [];
  tags = {};
  stamps = {}; // by source tag, what stands for its decisions
  sure = 1; // the confidence from which a proposal needs no review
  revision = null;
  #bySource = new Map();

  rowsOf(source) {
    return this.#bySource.get(source) ?? [];
  }

  /** Get what has changed, and say whether anything has. Rows keep their places unless `reorder` is set. */
  async update({ reorder = false } = {}) {
    const reply = await get("review", { since: !reorder && this.revision });
    if (!reply.whole && reply.revision === this.revision) return false;
    const changed = Map.groupBy(reply.rows, (row) => row.source);
    if (reorder) this.#bySource.clear();
    for (const source of reply.whole ? [...this.#bySource.keys()] : reply.gone) {
      if (!changed.has(source)) this.#bySource.delete(source);
    }
    for (const [source, rows] of changed) {
      const keys = this.rowsOf(source).map(keyOf);
      const place = (row) => (keys.includes(keyOf(row)) ? keys.indexOf(keyOf(row)) : keys.length);
      rows.sort((first, second) => place(first) - place(second));
      this.#bySource.set(source, rows);
      this.stamps[source] = reply.stamps[source] ?? "";
    }
    for (const tag of Object.values(reply.tags)) {
      const labels = [tag.tag, tag.label, ...tag.other_labels.map((label) => label.text), ...tag.parents];
      this.tags[tag.iri] = { ...tag, holds: searchable(labels, [...tag.ids, ...tag.notes]) };
    }
    this.rows = [...this.#bySource.values()].flat();
    [this.revision, this.sure] = [reply.revision, reply.sure];
    return true;
  }

  /** The shares of the items, or of the tags where items are not counted, that are settled and that are sure. */
  get progress() {
    const sources = [...this.#bySource.keys()].map((iri) => this.tags[iri]).filter((tag) => !tag.is_head);
    const isCounted = sources.some((tag) => tag.items);
    const sums = { settled: 0, sure: 0, open: 0 };
    for (const tag of sources) sums[this.#standing(this.rowsOf(tag.iri))] += isCounted ? (tag.items ?? 0) : 1;
    const all = sums.settled + sums.sure + sums.open || 1;
    return { settled: sums.settled / all, sure: sums.sure / all, unit: isCounted ? "items" : "tags" };
  }

  #standing(rows) {
    if (rows.some((row) => row.another_look)) return "open";
    if (rows.some((row) => row.status === "accepted" || row.status === "no-match")) return "settled";
    return rows.some((row) => row.status === "proposed" && row.confidence >= this.sure) ? "sure" : "open";
  }
}
