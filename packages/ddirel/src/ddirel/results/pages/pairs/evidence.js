// The sentences of an opened pair, with their sources and the buttons that mark them.

const QUOTES_AT_ONCE = 5;
const LONGEST_ID = 24;
const SITES = {
  "pubmed.ncbi.nlm.nih.gov": "PubMed",
  "dailymed.nlm.nih.gov": "DailyMed",
  "pmc.ncbi.nlm.nih.gov": "PMC",
};

/** Where an end stands in its sentence: [start, end] spans in code points. None if it is only implied. */
function locateEnd(statement, side) {
  const characters = Array.from(statements.sentence[statement]);
  const [text, start, length, spans, implied] = ["Text", "Start", "Length", "Spans", "Implied"].map(
    (field) => statements[side + field][statement],
  );
  const isInside = start !== null && start >= 0 && start + length <= characters.length;
  const stated = isInside && length > 0 ? [[start, start + length]] : [];
  if (isInside && spans) return spans.map((span) => span.map((offset) => offset - spans[0][0] + start));
  if (implied) return stated;
  // A spreadsheet joins lines and may lack offsets, so take the nearest place that has the name.
  const name = Array.from(text);
  const places = range(characters.length).filter((at) => name.every((letter, n) => characters[at + n] === letter));
  places.sort((a, b) => Math.abs(a - start) - Math.abs(b - start));
  return places.length ? [[places[0], places[0] + name.length]] : stated;
}

function highlight(statement) {
  const characters = Array.from(statements.sentence[statement]);
  const spans = SIDES.flatMap((side) => locateEnd(statement, side).map(([start, end]) => ({ side, start, end })));
  const cuts = [...new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [start, end])])];
  cuts.sort((a, b) => a - b);
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index];
    const text = characters.slice(start, end).join("");
    const side = spans.find((span) => span.start <= start && start < span.end)?.side;
    return side ? element("mark", { className: side }, text) : text;
  });
}

function drawSource(statement) {
  const id = statements.document[statement];
  const url = URL.parse(statements.url[statement] ?? "");
  if (!["http:", "https:"].includes(url?.protocol)) return span("", id);
  const site = Object.hasOwn(SITES, url.hostname) ? SITES[url.hostname] : url.hostname;
  const shortId = id.length > LONGEST_ID ? `${id.slice(0, LONGEST_ID / 2)}…` : id;
  return element("a", { href: url.href, target: "_blank", rel: "noreferrer", title: id }, `${site} ${shortId}`);
}

/** The statements of a pair in groups that say the same in the same words, as the labels of generic drugs do. */
function groupRepeats(pair) {
  const keyOf = (statement) => ["negated", "finding", "sentence"].map((name) => statements[name][statement]).join();
  return [...Map.groupBy(statementsOf(pair), keyOf).values()];
}

/** What the model read in a statement, in the form of a mark's `reading`. */
const readingOf = (statement) => (statements.negated[statement] ? "denied" : String(statements.finding[statement]));

function drawCorrection(pair, statement) {
  const readings = [["", "nothing about this pair"]];
  if (offers("role")) {
    readings.push(...findings.map((finding, number) => [String(number), describeFinding(pair, finding, finding.verb)]));
  }
  if (offers("support")) readings.push(["denied", "that they do not interact"]);
  const others = readings.filter(([reading]) => reading !== readingOf(statement));
  const select = element(
    "select",
    {},
    others.map(([reading, words]) => new Option(words, reading)),
  );
  select.onchange = () => setMark(statement, { pair, verdict: "wrong", reading: select.value });
  return element("label", { className: "correction" }, "It really says ", select);
}

function drawMarking(pair, statement) {
  const correction = drawCorrection(pair, statement);
  const buttons = [
    ["right", "✓ Right", readingOf(statement)],
    ["wrong", "✗ Wrong", ""],
  ].map(([verdict, words, reading]) => {
    const onclick = () => {
      setMark(statement, marks.get(statement)?.verdict === verdict ? null : { pair, verdict, reading });
      showMark();
    };
    return button({ className: verdict, value: verdict, onclick }, words);
  });
  function showMark() {
    const mark = marks.get(statement);
    for (const choice of buttons) choice.setAttribute("aria-pressed", choice.value === mark?.verdict);
    correction.hidden = mark?.verdict !== "wrong" || correction.control.length === 1;
    correction.control.value = mark?.reading ?? "";
  }
  showMark();
  return [element("div", { className: "marking", role: "group", "aria-label": "Your mark" }, buttons), correction];
}

/** A note on an end that the sentence relates only indirectly, or else null. */
function explainEnd(statement, side) {
  const name = element("mark", { className: side }, statements[`${side}Text`][statement]);
  const general = statements[`${side}ExampleOf`][statement];
  if (general) return span("", name, ` as an example of ${general}`);
  return statements[`${side}Implied`][statement] ? span("", name, " is the document’s subject") : null;
}

function drawQuote(pair, repeats) {
  const MOST_SOURCES = 5;
  const [statement] = repeats;
  const [isDenied, size, probability] = ["negated", "size", "probability"].map((name) => statements[name][statement]);
  const finding = findings[statements.finding[statement]];
  const style = styleOf(finding, isDenied);
  const words = finding.precipitant && describeFinding(pair, finding, isDenied ? finding.denial : finding.verb);
  const facts = [
    (words || isDenied) && span(`verb ${style}`, words || "denied", size && ` (${size})`),
    ...SIDES.map((side) => explainEnd(statement, side)),
    span("", statements.type[statement], probability !== null && ` ${formatProbability(probability)}`),
    ...repeats.slice(0, MOST_SOURCES).map(drawSource),
    repeats.length > MOST_SOURCES && span("", `and ${repeats.length - MOST_SOURCES} more`),
    statements.section[statement] && span("section", statements.section[statement]),
  ];
  return element(
    "li",
    { className: `quote ${style}` },
    element("blockquote", {}, highlight(statement)),
    element("div", { className: "facts" }, facts),
    drawMarking(pair, statement),
  );
}

/** A list of quotes, with a button for those beyond the first few. */
function drawQuotes(pair, groups) {
  const list = element("ul", { className: "quotes" });
  const more = button({ className: "plain" });
  function showMore(count) {
    const quotes = groups
      .slice(list.children.length)
      .slice(0, count)
      .map((repeats) => drawQuote(pair, repeats));
    list.append(...quotes);
    more.hidden = list.children.length === groups.length;
    more.textContent = `Show ${countOf(groups.length - list.children.length, "more sentence")}`;
    return quotes;
  }
  more.onclick = () => showMore(Infinity)[0].querySelector("a, button").focus();
  showMore(QUOTES_AT_ONCE);
  return [list, more];
}

function drawEvidence(pair) {
  const groups = groupRepeats(pair);
  const supporting = groups.filter(([statement]) => !statements.negated[statement]);
  const denying = groups.filter(([statement]) => statements.negated[statement]);
  const omitted = pairs.statementCount[pair] - pairs.shownStatements[pair];
  const names = new Set(SIDES.map((side) => nameOf(pair, side)));
  const links = [...names].map((name) =>
    button({ className: "plain", onclick: () => goTo({ search: quote(name) }) }, `All partners of ${name}`),
  );
  return [
    ...drawQuotes(pair, supporting),
    ...drawQuotes(pair, denying),
    omitted > 0 &&
      element("p", { className: "faint" }, `Left out: ${countOf(omitted, "weaker or repeated statement")}.`),
    element("p", { className: "links" }, links),
  ];
}
