// Translate: an item's tags in, the target's tags out.

import { get, latestOnly } from "./api.js";
import { complete } from "./completion.js";
import { byId, clipped, counted, emptyState, html, notice, offer, scoreBar, show } from "./dom.js";
import { readingNotes } from "./reading.js";
import { linkTo, remember } from "./routes.js";

export function translateView(bridge) {
  const [input, output] = [byId("translate-input"), byId("translate-output")];
  const menus = {
    system: byId("translate-system"),
    lang: byId("translate-language"),
    amount: byId("translate-amount"),
  };
  const nextSignal = latestOnly();
  let tags = [];

  /** Without its `reading`, a chip has only its tag. */
  function chip(tag, reading) {
    const onclick = () => update(tags.filter((other) => other !== tag));
    const answers = reading?.answers.map(({ label, confidence }) => `${label} ${confidence.toFixed(2)}`);
    const said = reading && [answers.join(", ") || "no match", ...readingNotes(reading.terms)].join(" · ");
    const title = reading?.answers.map(({ label, how }) => `${label}: ${how}`).join("\n");
    return html(
      "span",
      { class: answers?.length === 0 ? "chip unmatched" : "chip", title },
      html("span", { class: "chip-text" }, clipped(tag), said && html("small", {}, said)),
      html("button", { "aria-label": `Remove ${tag}`, onclick }, "×"),
    );
  }

  function unmatchedNotice({ text, suggestions }, missing) {
    const replace = (name) => update(tags.map((tag) => (tag === text ? name : tag)));
    const offers = suggestions.map((name) => [" ", html("button", { class: "chip", onclick: () => replace(name) }, name)]);
    return notice([`No target tag for “${missing}”.`, offers.length && [" Did you mean", offers]], "warning");
  }

  function resultRow(result, index) {
    const why = linkTo("why", { tag: tags, target: result.tag, system: menus.system.value });
    const details = [result.tag !== result.label && result.tag, result.id, result.how].filter(Boolean).join(" · ");
    return html(
      "li",
      {},
      html("span", { class: "rank" }, String(index + 1)),
      html(
        "span",
        { class: "name", title: result.iri },
        html("b", {}, result.label),
        html("small", {}, details),
      ),
      scoreBar(result.confidence ?? result.score),
      html("a", { href: why, "aria-label": `Why ${result.label}?` }, "Why"),
    );
  }

  function showResults({ results, unmatched }, readings) {
    show(
      byId("translate-chips"),
      readings.map((reading) => chip(reading.text, reading)),
    );
    const heading = html("h2", { class: "caption" }, `In ${bridge.target.name}, ${results[0]?.how ? "with confidence" : "by score"}`);
    const readingOf = (text) => readings.find((reading) => reading.text === text) ?? { suggestions: [] };
    show(
      output,
      unmatched.map((text) => unmatchedNotice(readingOf(text), text)),
      results.length &&
        html("div", { class: "card" }, heading, html("ol", { class: "results" }, results.map(resultRow))),
    );
  }

  async function showExamples(signal) {
    const examples = new Set((await get("tags", { top: 8 }, signal)).tags.map(({ tag }) => tag));
    const size = counted(bridge.target.tags, "tag");
    const button = (tag) => html("button", { class: "chip", onclick: () => update([tag]) }, clipped(tag));
    show(
      output,
      emptyState(
        `Translate into ${bridge.target.name}`,
        html("p", {}, `Give one tag or several, spelt as you have them. The target has ${size}.`),
        html("p", { class: "examples" }, [...examples].map(button)),
      ),
    );
  }

  async function update(newTags = tags) {
    tags = [...new Set(newTags)];
    const [system, lang, amount] = [menus.system.value, menus.lang.value, menus.amount.value];
    const signal = nextSignal();
    remember("translate", { tag: tags, system, lang, amount: amount !== "10" && amount });
    show(
      byId("translate-chips"),
      tags.map((tag) => chip(tag)),
    );
    try {
      const size = amount === "assign" ? { assign: true } : { top: amount };
      if (!tags.length) return await showExamples(signal);
      const [translated, read] = await Promise.all([
        get("translate", { tag: tags, system, lang, ...size }, signal),
        get("read", { tag: tags, system, lang }, signal),
      ]);
      showResults(translated, read.tags);
    } catch (error) {
      if (!signal.aborted) show(output, notice(error.message, "error"));
    }
  }

  function add(tag) {
    input.value = "";
    update([...tags, tag]);
  }

  complete(input, "source", ({ tag }) => add(tag));
  input.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    if (event.key === "Enter" && input.value.trim()) add(input.value.trim());
    else if (event.key === "Backspace" && !input.value && tags.length) update(tags.slice(0, -1));
  });
  offer(
    menus.system,
    bridge.sources.map((source) => source.name),
    2,
  );
  offer(menus.lang, bridge.languages, 2);
  for (const menu of Object.values(menus)) menu.addEventListener("change", () => update());

  return (parameters) => {
    for (const [name, menu] of Object.entries(menus)) {
      menu.value = parameters.get(name);
      menu.selectedIndex = Math.max(menu.selectedIndex, 0);
    }
    input.focus({ preventScroll: true });
    return update(parameters.getAll("tag"));
  };
}
