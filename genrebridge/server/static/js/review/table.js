// A table that holds elements only for the rows in sight, so that its speed does not depend on their number.

import { betweenClicks, show } from "../dom.js";

const SPARE_ROWS = 6;

export class LongTable {
  rows = [];
  #top = 0; // a hidden element forgets how far it was scrolled
  #shift = 0; // rows that came or went above the cursor since the last drawing

  /** `render(row, index)` makes a row's element. The style sheet gives all rows one height. */
  constructor(scroller, body, render) {
    Object.assign(this, { scroller, body, render });
    const redraw = betweenClicks(() => this.draw(), body); // the scroll bar is outside it, and draws while held
    scroller.addEventListener("scroll", redraw, { passive: true });
    new ResizeObserver(redraw).observe(scroller);
  }

  get rowHeight() {
    return parseFloat(getComputedStyle(this.body).getPropertyValue("--row-height"));
  }

  get rowsInSight() {
    return Math.floor((this.scroller.clientHeight - this.body.offsetTop) / this.rowHeight);
  }

  draw() {
    if (!this.rows.length || !this.scroller.clientHeight) return;
    const height = this.rowHeight;
    this.body.style.height = `${this.rows.length * height}px`;
    if (this.#shift) this.scroller.scrollTop += this.#shift * height;
    [this.#top, this.#shift] = [this.scroller.scrollTop, 0];
    const first = Math.max(Math.floor(this.scroller.scrollTop / height) - SPARE_ROWS, 0);
    const shown = this.rows.slice(first, first + this.rowsInSight + 2 * SPARE_ROWS);
    this.body.style.paddingTop = `${first * height}px`;
    this.scroller.ariaRowCount = this.rows.length + 1;
    show(
      this.body,
      shown.map((row, offset) => this.render(row, first + offset)),
    );
  }

  /** Show these rows or, if there are none, the placeholder. */
  set(rows, placeholder) {
    this.rows = rows;
    if (rows.length) return this.draw();
    this.body.removeAttribute("style");
    show(this.body, placeholder);
  }

  /** Let `change` add and remove rows, without moving the cursor's row on the screen. */
  keepingInPlace(cursor, change) {
    const before = cursor.index;
    change();
    if (this.#top) this.#shift += cursor.index - before;
  }

  restore() {
    this.scroller.scrollTop = this.#top;
  }

  reveal(index) {
    const top = index * this.rowHeight;
    const lowest = top + this.rowHeight + this.body.offsetTop - this.scroller.clientHeight;
    this.scroller.scrollTop = Math.min(Math.max(this.scroller.scrollTop, lowest), top);
    this.draw();
  }
}
