// Changes on their way to the server, in order. One stays here until it is saved or refused.

import { saveDecisions } from "../api.js";
import { keyOf } from "./sheet.js";

const TAGS_IN_A_REQUEST = 2000;
const CHANGED_ELSEWHERE = 412;
const NEEDS_TOKEN = 401;
const FILE_NEEDS_MENDING = 409;

const mayPass = ({ status }) => !status || status >= 500 || [NEEDS_TOKEN, FILE_NEEDS_MENDING].includes(status);

/** The decisions on the first so many source tags. Those on one tag go together. */
function firstPart(decisions) {
  const bySource = Map.groupBy(decisions, (decision) => decision.source);
  return [...bySource.values()].slice(0, TAGS_IN_A_REQUEST).flat();
}

/**
 * It also keeps the sheet up to date, so that replies are taken in the order of their requests.
 * `listener` is told of `changed(isOwn)`, `saved(change)` and `refused(decisions, error)`.
 */
export class Outbox {
  waiting = []; // changes: their `decisions` not yet saved, and what will `undo` the rest
  history = []; // for each saved change, the decisions that undo it
  problem = null; // why the first change is still waiting
  outage = null; // why the rows could not be fetched
  savedUnseen = new Set(); // the keys of rows that were saved, and could not be fetched since
  #turn = Promise.resolve();

  constructor(sheet, listener) {
    Object.assign(this, { sheet, listener });
  }

  /** The decisions that are not saved yet, by their row's key. */
  get unsaved() {
    const decisions = this.waiting.flatMap((change) => change.decisions ?? []);
    return new Map(decisions.map((decision) => [keyOf(decision), decision]));
  }

  get canUndo() {
    const steps = ({ isUndo, decisions }) => (isUndo ? -!decisions : 1); // an undo takes its step when it sets off
    return this.waiting.reduce((sum, change) => sum + steps(change), this.history.length) > 0;
  }

  /** The server refuses a decision unless its tag still stands as it was `seen`. */
  send(decisions) {
    const seen = (decision) => ({ seen: this.sheet.stamps[decision.source] ?? "", ...decision });
    this.#add({ decisions: decisions.map(seen) });
  }

  /** Gives the decisions that it took out of the queue, if the last change had never left. */
  undo() {
    if (!this.canUndo) return [];
    const last = this.waiting.at(-1);
    if (this.problem && !last.isUndo && !last.isOnItsWay && !last.undo.length) {
      this.waiting.pop();
      if (!this.waiting.length) this.problem = null;
      this.listener.changed(true);
      return last.decisions;
    }
    this.#add({ decisions: null, isUndo: true });
    return [];
  }

  /** Send what is waiting, and get what has changed. Only a person's own action asks for the token again. */
  catchUp({ byHand = false, reorder = false } = {}) {
    const work = async () => {
      if (byHand || this.problem?.status !== NEEDS_TOKEN) await this.#sendAll();
      if (await this.#update({ reorder })) this.listener.changed(false);
    };
    return (this.#turn = this.#turn.then(work, work));
  }

  #add(change) {
    this.waiting.push({ ...change, undo: [], overruled: [] });
    this.listener.changed(true);
    const work = () => this.#sendAll();
    this.#turn = this.#turn.then(work, work);
  }

  async #sendAll() {
    while (this.waiting.length) {
      const [change] = this.waiting;
      change.decisions ??= this.history.pop() ?? [];
      change.rowsBefore ??= this.sheet.rows;
      change.isOnItsWay = true;
      this.problem = await this.#sendPart(change);
      change.isOnItsWay = false;
      if (!this.problem && !change.decisions.length) {
        this.waiting.shift();
        if (change.undo.length && !change.isUndo) this.history.push(change.undo);
        if (change.undo.length) this.listener.saved(change);
      }
      this.listener.changed(true);
      if (this.problem) return;
    }
  }

  /** Gives the error if it is worth another try. */
  async #sendPart(change) {
    let done = firstPart(change.decisions);
    try {
      const { undo, overruled, stamps } = await saveDecisions(done);
      change.undo.push(...undo);
      change.overruled.push(...overruled);
      this.#follow(done, stamps);
      for (const decision of done) this.savedUnseen.add(keyOf(decision));
      await this.#update();
    } catch (error) {
      if (mayPass(error)) return error;
      await this.#update();
      const stale = done.filter(({ source, seen }) => seen !== (this.sheet.stamps[source] ?? ""));
      if (error.status === CHANGED_ELSEWHERE && stale.length) done = stale;
      change.wasRefused = true;
      this.listener.refused(done, Object.assign(error, { isConflict: error.status === CHANGED_ELSEWHERE }));
    }
    const dropped = new Set(done);
    change.decisions = change.decisions.filter((decision) => !dropped.has(decision));
    return null;
  }

  /** A later change of ours builds on the one just saved, and is in no conflict with it. */
  #follow(saved, stamps) {
    const before = new Map(saved.map(({ source, seen }) => [source, seen]));
    for (const later of this.waiting.slice(1).flatMap((change) => change.decisions ?? [])) {
      if (later.seen === before.get(later.source)) later.seen = stamps[later.source] ?? "";
    }
    Object.assign(this.sheet.stamps, stamps);
  }

  /** Says whether there is anything new to show. */
  async #update(options) {
    const before = this.outage;
    const outcome = await this.sheet.update(options).catch((error) => error);
    this.outage = outcome instanceof Error ? outcome : null;
    if (!this.outage) this.savedUnseen.clear();
    return outcome === true || !before !== !this.outage;
  }
}
