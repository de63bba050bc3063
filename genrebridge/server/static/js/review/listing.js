// The rows that the table lists, and the cursor among them. Only the person moves it to another tag.

import { keyOf } from "./sheet.js";

export class Listing {
  rows = [];
  index = 0; // of the selected row, or of where it was
  row = null;
  #shown = new Set(); // the keys of the rows listed since the filters were applied
  #known = new Set(); // the keys of all rows

  constructor(sheet, filters) {
    Object.assign(this, { sheet, filters });
  }

  /** Apply the filters anew. */
  reset() {
    this.#shown.clear();
    this.#list();
    this.select(0);
  }

  /**
   * Take in the sheet's changes. A listed row stays even if it no longer fits, and so does what replaces it.
   * If the selected row is gone, the cursor goes to another of its tag after the person's `own` change, and
   * otherwise to none, so that the next key decides nothing unseen.
   */
  update(own) {
    const sources = new Set(this.rows.map((row) => row.source));
    for (const row of this.sheet.rows) {
      if (sources.has(row.source) && !this.#known.has(keyOf(row))) this.#shown.add(keyOf(row));
    }
    const selected = this.row;
    this.row = null;
    this.#list();
    if (selected) this.goTo(selected, { orSibling: own });
  }

  select(index) {
    this.index = Math.max(Math.min(index, this.rows.length - 1), 0);
    this.row = this.rows[this.index] ?? null;
  }

  move(step) {
    this.select(this.index + step - (!this.row && step > 0));
  }

  /** Past the selected row or, with `wholeTag`, past all rows of its tag. At the end, it stays. */
  advance(wholeTag) {
    const isNext = (row, index) => index > this.index && !(wholeTag && row.source === this.row.source);
    const next = this.rows.findIndex(isNext);
    if (next >= 0) this.select(next);
  }

  /** Select a pair's row, and list it if the filters hide it. */
  goTo(pair, { orSibling = true } = {}) {
    const rows = this.sheet.rowsOf(pair.source);
    const row = rows.find((each) => keyOf(each) === keyOf(pair)) ?? (orSibling && rows.at(-1));
    if (!row) return;
    if (!this.#shown.has(keyOf(row))) {
      this.#shown.add(keyOf(row));
      this.#list();
    }
    this.select(this.rows.indexOf(row));
  }

  #list() {
    this.rows = this.filters.apply(this.sheet, (row) => this.#shown.has(keyOf(row)));
    this.#shown = new Set(this.rows.map(keyOf));
    this.#known = new Set(this.sheet.rows.map(keyOf));
  }
}
