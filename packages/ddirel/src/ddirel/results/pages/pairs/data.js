// Unpacks the tables that page.py has written. A row is known by its number: `pairs.documents[pair]`.

/** `{length, columns}` as an object with `length` and an array for each column, which is unpacked on first use. */
function unpack({ length, columns }) {
  const table = { length };
  for (const [name, { cells, texts }] of Object.entries(columns)) {
    const lookUp = (cell) => (Array.isArray(cell) ? cell.map(lookUp) : texts[cell]);
    let column;
    Object.defineProperty(table, name, { get: () => (column ??= texts ? cells.map(lookUp) : cells) });
  }
  return table;
}

const packed = JSON.parse(byId("data").textContent);
const ends = unpack(packed.ends);
const classes = unpack(packed.classes);
const pairs = unpack(packed.pairs);
const statements = unpack(packed.statements);
const findings = packed.findings;
const allDocumentIds = packed.pairs.columns.documentIds.texts;
const allTypes = packed.pairs.columns.types.texts;

const SIDES = ["head", "tail"];
const OPPOSITE = { head: "tail", tail: "head" };

const range = (length, start = 0) => Array.from({ length }, (_, index) => start + index);
const allPairs = range(pairs.length);
const allEnds = range(ends.length);

const nameOf = (pair, side) => ends.name[pairs[side][pair]];

const statementsOf = (pair) => range(pairs.shownStatements[pair], pairs.firstStatement[pair]);

/** All that the supporting statements of a pair say. */
const findingsOf = (pair) => findings.filter((_, number) => pairs.findingDocuments[pair][number] > 0);

/** A probability as it is shown. Filters compare with this, so that they never hide a row that shows their value. */
const roundProbability = (probability) => Math.round(probability * 100) / 100;

const formatProbability = (probability) => roundProbability(probability).toFixed(2);

const membersOf = (classNumber) => allEnds.filter((end) => ends.classes[end].includes(classNumber));

/** The class of style that colours a finding. */
function styleOf(finding, isDenied) {
  if (isDenied) return "denied";
  return finding.change ?? (finding.precipitant ? "affects" : "unstated");
}

/** A finding as a sentence, with the end that acts first. */
function describeFinding(pair, finding, verb) {
  const acting = finding.precipitant ?? "head";
  return `${nameOf(pair, acting)} ${verb} ${nameOf(pair, OPPOSITE[acting])}`;
}
