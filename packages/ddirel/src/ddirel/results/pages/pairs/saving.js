// Saves the chosen rows as CSV, and the marks as a corpus in ddirel's `documents` format.

function download(name, type, lines) {
  const href = URL.createObjectURL(
    new Blob(
      lines.map((line) => `${line}\n`),
      { type },
    ),
  );
  element("a", { href, download: name }).click();
}

/** On one line, and behind an apostrophe where a spreadsheet would take it for a formula. */
function toCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/[\t\n\r\v\f\u0085\u2028\u2029]+/g, " ").replace(/^(?=\s*[=+\-@])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function saveRows() {
  const counts = countMarks();
  const findingOf = (pair) => findings[pairs.finding[pair]];
  const ofBest = (name) => (pair) => (pairs.documents[pair] ? statements[name][pairs.firstStatement[pair]] : null);
  const ofDenial = (name) => (pair) =>
    statements[name][statementsOf(pair).find((number) => statements.negated[number])];
  const columns = {
    head: (pair) => nameOf(pair, "head"),
    head_concepts: (pair) => ends.concepts[pairs.head[pair]].join("|"),
    tail: (pair) => nameOf(pair, "tail"),
    tail_concepts: (pair) => ends.concepts[pairs.tail[pair]].join("|"),
    finding: (pair) => describeFinding(pair, findingOf(pair), pairs.verb[pair]),
    precipitant: (pair) => findingOf(pair).precipitant,
    change: (pair) => findingOf(pair).change,
    size: ofBest("size"),
    other_findings: (pair) => pairs.otherFindings[pair],
    type: (pair) => pairs.types[pair].join("|"),
    documents: (pair) => pairs.documents[pair],
    denials: (pair) => pairs.denials[pair],
    probability: (pair) => pairs.probability[pair],
    best_document: ofBest("document"),
    best_url: ofBest("url"),
    best_sentence: ofBest("sentence"),
    denial_document: ofDenial("document"),
    denial_sentence: ofDenial("sentence"),
    marked_right: (pair) => counts.get(pair)?.right ?? 0,
    marked_wrong: (pair) => counts.get(pair)?.wrong ?? 0,
    ...(offers("known") && { known: (pair) => Boolean(pairs.known[pair]) }),
  };
  const rows = chosenPairs.map((pair) =>
    Object.values(columns)
      .map((valueOf) => toCell(valueOf(pair)))
      .join(),
  );
  // The byte order mark tells Excel that the file is UTF-8.
  download("pairs.csv", "text/csv", [`\ufeff${Object.keys(columns).join()}`, ...rows]);
}

function toMention(statement, pair, side) {
  const spans = locateEnd(statement, side);
  const implied = Boolean(statements[`${side}Implied`][statement]);
  const concepts = ends.concepts[pairs[side][pair]];
  return {
    id: side,
    type: statements[`${side}Type`][statement],
    spans: spans.length ? spans : [[0, 0]], // an implied end has no words
    ...(implied && { implied, text: statements[`${side}Text`][statement] }),
    ...(statements.betweenConcepts[statement] && { concepts }),
  };
}

function toRelation(statement, { pair, verdict, reading }) {
  const negated = reading === "denied";
  const stated = verdict === "right" ? statements.finding[statement] : 0;
  const { precipitant, change } = findings[negated ? stated : reading];
  const [head, tail] = statements.isReversed[statement] ? SIDES.toReversed() : SIDES;
  const argument = (side) =>
    statements.betweenConcepts[statement] ? { concept: ends.concepts[pairs[side][pair]][0] } : side;
  return {
    type: statements.type[statement],
    head: argument(head),
    tail: argument(tail),
    ...(precipitant && { precipitant: precipitant === head ? "head" : "tail" }),
    ...(change && { change }),
    ...(negated && { negated }),
  };
}

/** One sentence with one pair. It is `partial`, since other names in the sentence are not marked. */
function toDocument([statement, mark]) {
  const mentions = SIDES.map((side) => toMention(statement, mark.pair, side));
  const subject = mentions.find((mention) => mention.implied)?.text;
  const [text, title] = [statements.sentence[statement], statements.section[statement]];
  return {
    id: `${statements.document[statement]}#${byId("data").dataset.page.slice(0, 6)}.${statement}`,
    text,
    ...(title && { sections: [{ title, start: 0, end: Array.from(text).length }] }),
    partial: true,
    ...(subject && { subject }),
    mentions,
    relations: mark.reading === "" ? [] : [toRelation(statement, mark)],
  };
}

function saveMarks() {
  download(
    "marks.jsonl",
    "application/jsonl",
    [...marks].map((entry) => JSON.stringify(toDocument(entry))),
  );
}
