// Query: a SPARQL box, its result, and downloads.

import { get, latestOnly, request } from "./api.js";
import { byId, counted, download, html, notice, show, toast } from "./dom.js";
import { Drafts } from "./drafts.js";

const ROWS_AT_A_TIME = 500;
const MOST_CHARACTERS = 100_000;
const TABLE = "application/sparql-results+json";
// For each download: its name, suffix and media type.
const TABLE_FILES = [
  ["CSV", "csv", "text/csv"],
  ["TSV", "tsv", "text/plain"],
  ["JSON", "json", TABLE],
  ["XML", "xml", "application/sparql-results+xml"],
];
const GRAPH_FILES = [
  ["Turtle", "ttl", "text/turtle"],
  ["JSON-LD", "jsonld", "application/ld+json"],
  ["RDF/XML", "rdf", "application/rdf+xml"],
  ["N-Triples", "nt", "application/n-triples"],
];

function cell(term, prefixes) {
  if (!term) return html("td");
  if (term.type === "literal") {
    return html(
      "td",
      { title: term.datatype },
      term.value,
      term["xml:lang"] && html("small", {}, ` @${term["xml:lang"]}`),
    );
  }
  const value = term.type === "triple" ? JSON.stringify(term.value) : term.value;
  const [name, namespace] = prefixes.find(([, each]) => value.startsWith(each)) ?? [];
  const short =
    term.type === "bnode" ? `_:${value}` : name ? `${name}:${value.slice(namespace.length)}` : value;
  return html("td", { class: "iri", title: value }, short);
}

function resultTable(names, solutions, prefixes) {
  const body = html("tbody");
  const more = html("button", { class: "link", onclick: extend }, "Show more rows");
  function extend() {
    const next = solutions.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);
    body.append(
      ...next.map((row) =>
        html(
          "tr",
          {},
          names.map((name) => cell(row[name], prefixes)),
        ),
      ),
    );
    more.hidden = body.rows.length === solutions.length;
  }
  extend();
  const head = html(
    "thead",
    {},
    html(
      "tr",
      {},
      names.map((name) => html("th", {}, name)),
    ),
  );
  return html("div", { class: "scroller", tabindex: 0 }, html("table", {}, head, body), more);
}

/** A summary, the content to show, and the files that it can be saved as. */
async function readResult(response, prefixes) {
  if (!response.headers.get("content-type").startsWith(TABLE)) {
    const turtle = await response.text();
    const summary =
      turtle.length > MOST_CHARACTERS ? "The start of the graph; downloads hold all of it" : "A graph";
    return [summary, html("pre", { class: "scroller" }, turtle.slice(0, MOST_CHARACTERS)), GRAPH_FILES];
  }
  const { head, results, boolean } = await response.json();
  if (!results) return [`The answer is ${boolean}`, null, TABLE_FILES];
  return [
    counted(results.bindings.length, "row"),
    resultTable(head.vars, results.bindings, prefixes),
    TABLE_FILES,
  ];
}

/** The server keeps the result at `location`, so the file holds the rows on the screen. */
function downloadButton(location, [name, suffix, accept]) {
  const save = async () => download(await (await request(location, { headers: { accept } })).blob(), `result.${suffix}`);
  return html("button", { onclick: () => save().catch((error) => toast(error.message)) }, name);
}

export function queryView() {
  const [form, text, output, stop] = ["form", "text", "output", "stop"].map((name) => byId(`query-${name}`));
  const [names, own, parameters] = ["names", "drafts", "parameters"].map((name) => byId(`query-${name}`));
  const [nextSignal, drafts] = [latestOnly(), new Drafts()];
  let prefixes = null;
  let isEdit = true; // whether the last input left some of the text
  let [running, shown] = [null, null]; // the query under way, and the one whose result is on the screen

  const query = () => String(new URLSearchParams([["query", text.value], ...new FormData(form)]));

  function showOutput(content, of = null) {
    [running, shown, stop.hidden] = [null, of, true];
    show(output, content);
    markOutdated();
  }

  function markOutdated() {
    byId("query-outdated").hidden = !output.classList.toggle("outdated", shown !== null && shown !== query());
  }

  async function run() {
    const asked = query();
    if (asked === running) return; // to start again would throw away the work done
    const signal = nextSignal();
    showOutput(notice("Running…", "busy"));
    [running, stop.hidden] = [asked, false];
    try {
      const [body, headers] = [new URLSearchParams(`${asked}&keep=true`), { accept: `${TABLE}, text/turtle` }];
      const response = await request("sparql", { method: "POST", body, headers, signal });
      const [summary, content, files] = await readResult(response, prefixes ?? []);
      const buttons = files.map((file) => downloadButton(response.headers.get("content-location"), file));
      const bar = html(
        "div",
        { class: "result-bar" },
        html("b", {}, summary),
        html("span", {}, "Download", buttons),
      );
      showOutput(html("div", { class: "card result" }, bar, content), asked);
    } catch (error) {
      if (!signal.aborted) showOutput(notice(error.message, "error"));
    }
  }

  /** A field for each comment such as `# Takes ?tag: a label`. */
  function askForParameters() {
    const typed = new FormData(form);
    show(
      parameters,
      [...text.value.matchAll(/^# Takes \?(\w+): (.*?)\.?$/gm)].map(([, name, meaning]) =>
        html(
          "label",
          {},
          `?${name}`,
          html("input", {
            name: `$${name}`,
            placeholder: meaning,
            required: true,
            value: typed.get(`$${name}`),
          }),
        ),
      ),
    );
  }

  function markChosen() {
    for (const button of names.querySelectorAll("button")) button.ariaPressed = String(button.value === text.value);
  }

  function choose(chosen) {
    text.value = chosen;
    drafts.open(chosen);
    askForParameters();
    markChosen();
    if (query() === running) return;
    nextSignal();
    showOutput(null);
  }

  function namedButton({ name, description, text: value }) {
    function onclick() {
      choose(value);
      if (form.checkValidity()) run();
      else parameters.querySelector(":invalid").focus();
    }
    return html("button", { value, onclick }, html("b", {}, name), html("small", {}, description));
  }

  function showDrafts() {
    const button = (value) => html("button", { value, onclick: () => choose(value) }, html("small", { class: "clipped" }, value));
    show(own, drafts.texts.length && html("h2", { class: "caption" }, "Your queries"), drafts.texts.map(button));
    markChosen();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  text.addEventListener("beforeinput", () => (isEdit = text.selectionEnd - text.selectionStart < text.value.length));
  text.addEventListener("input", () => {
    drafts.write(text.value, isEdit);
    askForParameters();
    showDrafts();
  });
  form.addEventListener("input", markOutdated);
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  stop.addEventListener("click", () => {
    nextSignal();
    showOutput(notice("Stopped."));
  });
  choose(drafts.current ?? text.value);
  showDrafts();

  return async () => {
    if (prefixes) return;
    const known = await get("queries").catch((error) => toast(error.message));
    if (!known || prefixes) return;
    prefixes = Object.entries(known.prefixes).sort((first, second) => second[1].length - first[1].length);
    names.append(...known.queries.map(namedButton));
    markChosen();
  };
}
