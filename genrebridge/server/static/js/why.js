// Why: each tag's share of a score, and how it reaches its target tags.

import { get, latestOnly } from "./api.js";
import { complete } from "./completion.js";
import { byId, clipped, emptyState, factList, html, notice, show } from "./dom.js";
import { drawPaths } from "./drawing.js";
import { readingFacts } from "./reading.js";
import { linkTo, remember } from "./routes.js";

const number = (value) => value.toLocaleString("en");

const fixed = (value) => value.toFixed(2);
const signed = (hundredths) => `${hundredths < 0 ? "−" : "+"}${fixed(Math.abs(hundredths) / 100)}`;

/** The shares in hundredths, rounded so that they add up to the score as it is shown. */
function rounded(shares, score) {
  const parts = shares.map((share) => Math.round(share * 100));
  const gap = Math.round(fixed(score) * 100) - parts.reduce((sum, part) => sum + part, 0);
  const owed = (index) => Math.sign(gap) * (shares[index] * 100 - parts[index]);
  const order = [...parts.keys()].filter((index) => shares[index]).sort((first, second) => owed(second) - owed(first));
  for (const index of order.slice(0, Math.abs(gap))) parts[index] += Math.sign(gap);
  return parts;
}

function shareText({ alone, is_used }, part, target) {
  if (!is_used) return "It leads to no target tag, so it has no say.";
  const byItself = alone >= 0.005 ? `By itself it gives ${target} ${fixed(alone)}.` : `It does not lead to ${target}.`;
  if (part < 0) return `${byItself} It points elsewhere, which lowers the score.`;
  return part ? byItself : `${byItself} It leaves the score as it is.`;
}

function linkFacts({ score, base_score, counts, decision, confidence, how }) {
  const learned = base_score !== null && fixed(score) !== fixed(base_score) && !decision;
  return {
    Score: fixed(score),
    Answer: how && `${how}, with confidence ${fixed(confidence)}`,
    Learned: learned && `Your annotations ${score > base_score ? "raise" : "lower"} it from ${fixed(base_score)}`,
    Together: counts?.source && `on ${number(counts.both)} of this tag's ${number(counts.source)} items`,
    Decision: decision && `${decision}, which outranks the graph`,
  };
}

/** One sense of a tag, as a drawing with facts. `fit` draws it for the room that it has. */
function senseFigure(reading, systems, bridge) {
  const [figure, details] = [html("div", { class: "figure" }), html("div")];
  let [chosen, width] = [reading.links[0], 0];

  function draw(link = chosen) {
    [chosen, width] = [link, figure.clientWidth];
    if (!width) return;
    const hadFocus = figure.contains(document.activeElement);
    const switches = reading.links.map((each) =>
      html(
        "button",
        { class: "chip", "aria-pressed": String(each === chosen), onclick: () => draw(each) },
        clipped(each.tag),
      ),
    );
    show(figure, drawPaths(reading, chosen, { width, targetName: bridge.target.name, onChoose: draw }));
    if (figure.querySelectorAll(".target").length < switches.length) {
      figure.prepend(html("p", { class: "switches" }, switches));
    }
    if (hadFocus) figure.querySelector(".target.chosen").focus({ preventScroll: true });
    show(details, html("h3", {}, chosen.tag), factList(linkFacts(chosen)));
  }

  const fit = () => chosen && figure.clientWidth !== width && draw();
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(figure);
  const facts = factList({ "Listed in": systems.join(", ") || "no source", ...readingFacts(reading.terms) });
  const review = systems.length && html("a", { href: linkTo("review", { search: reading.tag }) }, "Review its pairs");
  const source = html("div", {}, html("h3", {}, reading.tag), facts, review);
  return { parts: [figure, html("div", { class: "facts" }, source, details)], fit };
}

/** Sources that list a tag in the same sense share a figure. A path that gives nothing is not drawn. */
function figuresOf(readings, bridge) {
  const sense = ({ normal_form, links }) => JSON.stringify([normal_form, links[0]?.iri, links[0]?.path]);
  return [...Map.groupBy(readings, sense).values()].map((alike) => {
    const links = alike[0].links.filter((link) => link.score >= 0.005 || link.decision);
    const systems = alike.filter((reading) => reading.iri).map((reading) => reading.system);
    return senseFigure({ ...alike[0], links }, systems, bridge);
  });
}

function summary({ target, score, tags }, parts) {
  const terms = tags.map(({ text }, index) => html("span", { class: "chip" }, clipped(text), signed(parts[index])));
  return html(
    "div",
    { class: "card sum" },
    html("h2", {}, `${target} scores ${fixed(score)}`),
    html("p", { class: "switches" }, terms),
    html("p", { class: "hint" }, "Each tag's share is what it adds to the score, on average, beside the others."),
  );
}

/** One card for each tag, the largest share first. */
function showCards(output, item, explanations, bridge) {
  const parts = rounded(
    item.tags.map((tag) => tag.share),
    item.score,
  );
  const [isSum, figures] = [item.target && item.tags.length > 1, []];
  const cards = item.tags.map((tag, index) => {
    const own = figuresOf(explanations.get(tag.text).readings, bridge);
    figures.push(...own);
    const share = isSum && html("span", { class: "share" }, signed(parts[index]));
    const said = (isSum || !tag.is_used || tag.alone < 0.005) && shareText(tag, parts[index], item.target);
    const heading = html("div", { class: "card-heading" }, html("h2", {}, tag.text), share, said && html("p", {}, said));
    return html("article", { class: "card" }, heading, own.map((figure) => figure.parts));
  });
  show(output, isSum && summary(item, parts), cards);
  for (const figure of figures) figure.fit();
}

export function whyView(bridge) {
  const [source, target, output] = [byId("why-source"), byId("why-target"), byId("why-output")];
  const nextSignal = latestOnly();
  let [tags, system] = [[], null];

  async function explain() {
    const signal = nextSignal();
    remember("why", { tag: tags, target: target.value, system });
    if (!tags.length) {
      const text =
        "Name a source tag to see where it is anchored in the pivot, and how it gets to the target.";
      return show(output, emptyState("Why this translation?", html("p", {}, text)));
    }
    try {
      const named = target.value.trim();
      const item = await get("shares", { tag: tags, target: named, system }, signal);
      const asked = { target: tags.length > 1 ? item.target : named, system, top: 5 };
      const explained = async (tag) => [tag, await get("explain", { tag, ...asked }, signal)];
      showCards(output, item, new Map(await Promise.all(tags.map(explained))), bridge);
    } catch (error) {
      if (!signal.aborted) show(output, notice(error.message, "error"));
    }
  }

  function submit() {
    if (source.value !== tags.join("; ")) [tags, system] = [[source.value.trim()].filter(Boolean), null];
    explain();
  }

  for (const [input, side] of [
    [source, "source"],
    [target, "target"],
  ]) {
    complete(input, side, ({ tag }) => {
      input.value = tag;
      submit();
    });
  }
  byId("why-form").addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });

  return (parameters) => {
    [tags, system] = [parameters.getAll("tag"), parameters.get("system")];
    [source.value, target.value] = [tags.join("; "), parameters.get("target") ?? ""];
    if (!tags.length) source.focus();
    show(output);
    return explain();
  };
}
