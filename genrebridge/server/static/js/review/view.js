// Review: the alignment as a table, worked through by mouse or keyboard.

import { betweenClicks, byId, emptyState, html, notice, toast } from "../dom.js";
import { remember } from "../routes.js";
import { acceptDialog } from "./accepting.js";
import { addDialog } from "./adding.js";
import { decisionFor, sideEffects } from "./decisions.js";
import { detailsPanel } from "./details.js";
import { exportDialog } from "./exporting.js";
import { Filters } from "./filters.js";
import { listenToKeys } from "./keys.js";
import { Listing } from "./listing.js";
import { Notes } from "./notes.js";
import { Outbox } from "./outbox.js";
import { rowCells } from "./rows.js";
import { Sheet, isOpen, keyOf } from "./sheet.js";
import { showProgress, showSaving } from "./status.js";
import { LongTable } from "./table.js";

const CATCH_UP_EVERY = 2000; // milliseconds

export function reviewView(bridge) {
  const [view, grid, note] = ["view", "table", "note"].map((name) => byId(`review-${name}`));
  const canDecide = !bridge.read_only;
  const [sheet, notes] = [new Sheet(), new Notes()];
  const table = new LongTable(grid, byId("review-rows"), renderRow);
  const filters = new Filters(bridge, onFilter);
  const listing = new Listing(sheet, filters);
  const outbox = new Outbox(sheet, { changed, saved, refused });
  const showDetails = detailsPanel(sheet, canDecide);
  const openAddDialog = addDialog(add);
  const redraw = betweenClicks(draw);
  const conflicts = new Set(); // source tags on which a change of ours was refused
  let outcome = [canDecide ? `Decisions go to ${bridge.decisions_file}` : "Read-only", ""];
  let unsaved = new Map();
  let listedRevision = null;
  let [wanted, noted, editing] = [null, null, null]; // the pair being added, its note's row, a note being edited

  const name = (iri) => sheet.tags[iri]?.tag ?? "the tag";
  const noteOf = (row) =>
    notes.get(keyOf(row)) ?? unsaved.get(keyOf(row))?.comment ?? (isOpen(row) ? "" : row.comment);

  function renderRow(row, index) {
    const startsTag = table.rows[index - 1]?.source !== row.source;
    const attributes = {
      class: `row ${row.status} ${startsTag ? "first" : ""}`,
      id: `row-${index}`,
      role: "row",
      "data-index": index,
      "aria-rowindex": index + 2,
      "aria-selected": String(row === listing.row),
    };
    const marks = {
      isUnsaved: unsaved.has(keyOf(row)),
      isStuck: Boolean(outbox.problem),
      isBehind: outbox.savedUnseen.has(keyOf(row)),
      hasNote: notes.has(keyOf(row)),
      isRefused: conflicts.has(row.source),
    };
    return html("div", attributes, rowCells(row, sheet, { canDecide, showSystem: bridge.sources.length > 1, ...marks }));
  }

  function placeholder() {
    if (!sheet.revision) {
      return outbox.outage ? notice(outbox.outage.message, "error") : notice("Aligning the vocabularies…", "busy");
    }
    return sheet.rows.length
      ? emptyState("No row fits", html("p", {}, "Change the search or the filters."))
      : emptyState("This bridge lists no source tags", html("p", {}, "Build it with --from, or add a pair."));
  }

  function draw() {
    table.set(listing.rows, placeholder());
    grid.setAttribute("aria-activedescendant", listing.row ? `row-${listing.index}` : "");
    showDetails(listing.row, listing.row ? noteOf(listing.row) : "");
    showSaving(outbox, notes, outcome);
  }

  function showCursor() {
    draw();
    table.reveal(listing.index);
  }

  function relist(isOwn) {
    if (!listedRevision) listing.reset();
    else table.keepingInPlace(listing, () => listing.update(isOwn));
    listedRevision = sheet.revision;
    notes.follow(sheet);
    showProgress(sheet, listing.rows.length);
  }

  function changed(isOwn) {
    unsaved = outbox.unsaved;
    if (sheet.revision !== listedRevision) relist(isOwn);
    redraw();
  }

  function saved({ undo, isUndo, overruled, rowsBefore, wasRefused }) {
    if (!wasRefused) outcome = [`Saved to ${bridge.decisions_file}`, ""];
    for (const { source } of undo) conflicts.delete(source);
    const said = isUndo ? [] : sideEffects(overruled, sheet, rowsBefore);
    if (said.length) toast(said.slice(0, 3).join(" "), "warning");
    const isOneTag = undo.every(({ source }) => source === undo[0].source);
    const pair = isUndo && isOneTag ? undo[0] : wanted?.source === undo[0].source && wanted;
    relist(true);
    if (!pair) return;
    wanted = null;
    listing.goTo(pair);
    showCursor();
  }

  function refused(decisions, error) {
    const sources = new Set(decisions.map(({ source }) => source));
    const names = [...sources].slice(0, 3).map((source) => `“${name(source)}”`);
    const cause = error.isConflict
      ? `${names.join(", ")}${sources.size > 3 ? " and more" : ""} changed elsewhere. The table shows what is in force.`
      : error.message;
    for (const source of error.isConflict ? sources : []) conflicts.add(source);
    notes.restore(decisions.filter((decision) => !decision.record));
    outcome = [`Not saved. ${cause}`, "error"];
    toast(outcome[0]);
    relist(false);
  }

  /** Their notes go with them. */
  function send(decisions) {
    for (const decision of decisions) if ("comment" in decision) notes.keep(decision);
    outbox.send(decisions);
  }

  function add(decisions) {
    if (noted?.source === decisions[0].source) notes.keep(noted);
    [wanted] = decisions;
    send(decisions);
    grid.focus();
  }

  function decide(row, action, advance) {
    const decision = decisionFor(row, action, noteOf(row), unsaved.has(keyOf(row)));
    if (!decision) return;
    if ("comment" in decision) notes.keep(row);
    if (advance && action !== "clear") listing.advance(decision.verdict === "no-match");
    send([decision]);
    showCursor();
  }

  function act(action, { advance = false } = {}) {
    const { row } = listing;
    if (action === "search") return filters.fields.search.select();
    if (action === "why") return byId("review-sides").querySelector("a")?.click();
    if (!canDecide) return;
    grid.focus({ preventScroll: true });
    if (action === "undo") {
      notes.restore(outbox.undo());
      draw();
    } else if (action === "add") {
      noted = row;
      openAddDialog(row && sheet.tags[row.source], row ? notes.get(keyOf(row)) : "");
    } else if (row) decide(row, action, advance);
  }

  /** A note on a decided row is saved when its field is left. On an open row it waits for the decision. */
  function onNoteTyped() {
    const { row } = listing;
    editing ??= { row, seen: unsaved.has(keyOf(row)) ? {} : { seen: sheet.stamps[row.source] } };
    notes.keep(row, note.value === (isOpen(row) ? "" : row.comment) ? null : note.value);
    draw();
  }

  function onNoteLeft() {
    const { row, seen } = editing ?? {};
    editing = null;
    if (!row || !notes.has(keyOf(row))) return;
    const standing = unsaved.get(keyOf(row)) ?? (!isOpen(row) && decisionFor(row, row.status));
    if (!standing || !("comment" in standing)) return;
    const { source, target, verdict, relation } = standing;
    send([{ source, target, verdict, relation, comment: notes.get(keyOf(row)), ...seen }]);
  }

  function acceptances(least) {
    const isWanted = (row) => row.status === "proposed" && row.confidence >= least && !unsaved.has(keyOf(row));
    return filters
      .apply(sheet)
      .filter((row) => isWanted(row) && !sheet.tags[row.source].is_head)
      .map((row) => ({ ...decisionFor(row, "accept", noteOf(row)), seen: sheet.stamps[row.source] }));
  }

  function refilter() {
    remember("review", filters.values);
    listing.reset();
    showProgress(sheet, listing.rows.length);
    showCursor();
  }

  async function onFilter({ target }) {
    if (target === filters.fields.order && !target.value) await outbox.catchUp({ reorder: true });
    refilter();
  }

  async function keepUp() {
    if (outbox.waiting.length || !(view.hidden || document.hidden)) await outbox.catchUp();
    setTimeout(keepUp, CATCH_UP_EVERY);
  }

  view.addEventListener("click", ({ target }) => {
    const [row, button] = [target.closest("[data-index]"), target.closest("[data-action]")];
    const index = row ? listing.rows.findIndex((each) => keyOf(each) === keyOf(table.rows[row.dataset.index])) : 0;
    if (index < 0) return; // it changed under the pointer
    if (row) listing.select(index);
    if (button) act(button.dataset.action);
    else if (row) showCursor();
  });
  listenToKeys(view, table, {
    act: (action) => act(action, { advance: true }),
    move: (step) => (listing.move(step), showCursor()),
  });
  note.addEventListener("input", onNoteTyped);
  note.addEventListener("blur", onNoteLeft);
  addEventListener("focus", () => view.hidden || outbox.catchUp());
  addEventListener("beforeunload", (event) => outbox.waiting.length && event.preventDefault());
  const openAcceptDialog = acceptDialog(acceptances, send);
  const clicks = {
    add: () => ((noted = null), openAddDialog(null)),
    accept: () => openAcceptDialog(sheet.sure),
    undo: () => act("undo"),
    export: exportDialog(sheet, outbox),
    retry: () => outbox.catchUp({ byHand: true }),
  };
  for (const [button, onclick] of Object.entries(clicks)) byId(`review-${button}`).addEventListener("click", onclick);
  for (const button of ["add", "accept", "undo"]) byId(`review-${button}`).hidden = !canDecide;
  setTimeout(keepUp, CATCH_UP_EVERY);

  return (parameters) => {
    const before = JSON.stringify(filters.values);
    filters.read(parameters);
    remember("review", filters.values);
    table.restore();
    if (before !== JSON.stringify(filters.values) && listedRevision) refilter();
    else draw();
    outbox.catchUp();
    grid.focus({ preventScroll: true });
  };
}
