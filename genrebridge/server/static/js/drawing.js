// The paths from one source tag down through the pivot to its target tags, drawn as a tree.

import { svg } from "./dom.js";

const NODE_HEIGHT = 36;
const LEVEL_HEIGHT = 92;
const MARGIN = 34;
const NARROWEST_COLUMN = 170;
const WIDEST_COLUMN = 260;
// What ties a tag to its genre, for each anchoring rule.
const RULES = {
  link: "its link",
  "broad-link": "a broad link",
  label: "name",
  parent: "name and parent",
  parts: "its main word",
  hint: "a hint",
  place: "its place",
  relatives: "its relatives",
  "in-degree": "its word",
  "shared-words": "shared words",
};

const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

function shortened(text, font, room) {
  let letters = [...text].slice(0, 80);
  if (textWidth(text, font) <= room) return text;
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, font) > room) letters = letters.slice(0, -1);
  return `${letters.join("")}…`;
}

function anchorRule(anchors, concept) {
  const { rule } = anchors.find((anchor) => anchor.concept === concept);
  return `by ${RULES[rule] ?? rule}`;
}

/** Paths that start alike share their nodes. Each node knows the links that pass through it. */
function tree(reading, links) {
  const root = { kind: "source", label: reading.tag, level: 0, children: [], links };
  const lastLevel = Math.max(1, ...links.map((link) => link.path.length)) + 1;
  for (const link of links) {
    let node = root;
    for (const { concept, label, relation } of link.path) {
      let child = node.children.find((each) => each.concept === concept);
      if (!child) {
        const edge = relation ?? anchorRule(reading.anchors, concept);
        child = { kind: "pivot", concept, label, edge, level: node.level + 1, children: [], links: [] };
        node.children.push(child);
      }
      child.links.push(link);
      node = child;
    }
    const edge = link.path.length
      ? anchorRule(link.anchors, link.path.at(-1).concept)
      : "no path in the pivot";
    node.children.push({
      kind: "target",
      label: link.tag,
      edge,
      level: lastLevel,
      children: [],
      links: [link],
    });
  }
  return { root, lastLevel };
}

/** Each leaf gets a column, and each parent stands over its children. Returns all the nodes. */
function placed(node, columns) {
  const below = node.children.flatMap((child) => placed(child, columns));
  node.x = below.length ? (node.children[0].x + node.children.at(-1).x) / 2 : columns.shift();
  node.y = MARGIN + node.level * LEVEL_HEIGHT;
  return [node, ...below];
}

function edge(parent, child, state) {
  const [top, bottom] = [parent.y + NODE_HEIGHT, child.y];
  const [bend, level] = [top + 14, top + 36];
  const curve = `M${parent.x} ${top} C${parent.x} ${bend + 14} ${child.x} ${bend - 10} ${child.x} ${level} V${bottom - 6}`;
  const isLoose = child.kind === "target" && !child.links[0].path.length;
  return svg(
    "g",
    { class: `edge ${state} ${isLoose ? "loose" : ""}` },
    svg("path", { class: "line", d: curve }),
    svg("path", { class: "head", d: `M${child.x - 4.5} ${bottom - 8} h9 l-4.5 8z` }),
    svg("text", { x: child.x + 10, y: bottom - 10 }, child.edge),
  );
}

function box(node, room, state, onChoose) {
  const label = shortened(node.label, "600 14px", room - 40);
  const width = textWidth(label, "600 14px") + 28;
  const link = node.kind === "target" && node.links[0];
  const onkeydown = (event) => event.key === "Enter" && onChoose(link);
  const control = link && { role: "button", tabindex: 0, onclick: () => onChoose(link), onkeydown };
  const score = link && [link.score.toFixed(2), link.decision].filter(Boolean).join(" · ");
  return svg(
    "g",
    { class: `node ${node.kind} ${state}`, ...control },
    svg("title", {}, node.concept ?? node.label),
    svg("rect", {
      x: node.x - width / 2,
      y: node.y,
      width,
      height: NODE_HEIGHT,
      rx: node.kind === "pivot" ? 18 : 7,
    }),
    svg("text", { x: node.x, y: node.y + 23 }, label),
    link && svg("text", { class: "value", x: node.x, y: node.y + NODE_HEIGHT + 18 }, score),
  );
}

/** As many of the reading's links as fit in `width`, with the `chosen` one among them and picked out. */
export function drawPaths(reading, chosen, { width, targetName, onChoose }) {
  const room = Math.max(1, Math.floor((width - 60) / NARROWEST_COLUMN));
  const others = reading.links.filter((link) => link !== chosen).slice(0, room - 1);
  const links = reading.links.filter((link) => link === chosen || others.includes(link));
  const column = Math.min(width / links.length, WIDEST_COLUMN);
  const { root, lastLevel } = tree(reading, links);
  const nodes = placed(
    root,
    links.map((_, index) => width / 2 + (index - (links.length - 1) / 2) * column),
  );
  const state = (node) => (node.links.includes(chosen) ? "chosen" : "");
  const edges = (wanted) =>
    nodes.flatMap((node) =>
      node.children.filter((child) => state(child) === wanted).map((child) => edge(node, child, wanted)),
    );
  const [top, bottom] = [1, lastLevel].map((level) => MARGIN + level * LEVEL_HEIGHT - 32);
  const height = bottom + 112;
  const bands = [
    [0, reading.system ?? "as typed"],
    [top, "pivot"],
    [height - 26, targetName],
  ];
  return svg(
    "svg",
    {
      class: "paths",
      viewBox: `0 0 ${width} ${height}`,
      role: "group",
      "aria-label": `Paths from ${reading.tag}`,
    },
    svg("rect", { class: "band", y: top, width, height: bottom - top, rx: 8 }),
    bands.map(([y, name]) =>
      svg("text", { class: "band-name", x: 12, y: y + 21 }, shortened(name, "12px", 90)),
    ),
    edges(""),
    edges("chosen"),
    nodes.map((node) => box(node, column, state(node), onChoose)),
  );
}
