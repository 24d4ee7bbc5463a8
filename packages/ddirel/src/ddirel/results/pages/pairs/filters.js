// Chooses and sorts the pairs by the form. The form is mirrored in the address, so that Back and bookmarks work.

const form = byId("filters");
const fields = [...form.elements];
const restingValue = (field) => (field.name === "least" ? "0" : "");
const activeFields = () => fields.filter((field) => field.value !== restingValue(field));

/** Whether the results have what a filter needs, such as roles or denials. */
const offers = (name) => !byId(name).closest("label").hidden;

function readAddress() {
  const values = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) {
    field.value = values.get(field.name) ?? restingValue(field);
    if (field.selectedIndex === -1) field.value = "";
  }
}

const toAddress = () => `#${new URLSearchParams(activeFields().map((field) => [field.name, field.value]))}`;

/** The form's values, with the terms of the search. `focus` is the term or class that a role refers to. */
function readFilters() {
  const values = Object.fromEntries(fields.map((field) => [field.name, field.value]));
  const terms = parseSearch(values.search);
  const named = terms.filter((term) => term.ends);
  const classTerm = values.class && {
    text: classes.name[values.class],
    ends: new Set(membersOf(Number(values.class))),
  };
  return { ...values, terms, named, classTerm, focus: named[0] ?? classTerm };
}

const hasEndIn = (term) => (pair) => term.ends.has(pairs.head[pair]) || term.ends.has(pairs.tail[pair]);

/** Tests that a pair joins two different terms of a list, as the drugs of one patient might. */
function joinsTwoOf(terms) {
  const termsOfEnd = allEnds.map((end) => terms.filter((term) => term.ends.has(end)));
  return (pair) =>
    termsOfEnd[pairs.head[pair]].some((one) => termsOfEnd[pairs.tail[pair]].some((other) => one !== other));
}

function hasFinding({ role, change, focus }) {
  const fits = (pair, finding) => {
    if (!finding.precipitant || (change && finding.change !== change)) return false;
    const side = role === "acts" ? finding.precipitant : OPPOSITE[finding.precipitant];
    return !role || !focus || focus.ends.has(pairs[side][pair]);
  };
  return (pair) => findingsOf(pair).some((finding) => fits(pair, finding));
}

const SUPPORT_TESTS = {
  supported: (pair) => pairs.documents[pair] > 0,
  disputed: (pair) => pairs.documents[pair] > 0 && pairs.denials[pair] > 0,
  denied: (pair) => pairs.documents[pair] === 0,
};

/** For filtering and sorting: an annotation is certain, and a pair that is only denied has no support. */
const certaintyOf = (pair) => roundProbability(pairs.probability[pair] ?? Math.min(pairs.documents[pair], 1));

function listTests(filters) {
  const { terms, named, classTerm, focus, role, change, type, support, known, marked, least } = filters;
  const tests = [];
  if (named.length === 1) tests.push(classTerm ? joinsTwoOf([named[0], classTerm]) : hasEndIn(named[0]));
  if (named.length > 1) tests.push(joinsTwoOf(named));
  if (classTerm) tests.push(hasEndIn(classTerm));
  const documents = terms.filter((term) => !term.ends).map((term) => term.document);
  if (documents.length) tests.push((pair) => documents.some((id) => pairs.documentIds[pair].includes(id)));
  if (change || (role && focus)) tests.push(hasFinding(filters));
  if (type) tests.push((pair) => pairs.types[pair].includes(type));
  if (support) tests.push(SUPPORT_TESTS[support]);
  if (known) tests.push((pair) => Boolean(pairs.known[pair]) === (known === "known"));
  if (Number(least)) tests.push((pair) => certaintyOf(pair) >= Number(least));
  if (marked) {
    const counts = countMarks();
    tests.push((pair) => (marked === "none" ? !counts.has(pair) : counts.get(pair)?.[marked] > 0));
  }
  return tests;
}

const SORT_KEYS = {
  head: (pair) => nameOf(pair, "head"),
  tail: (pair) => nameOf(pair, "tail"),
  verb: (pair) => pairs.verb[pair],
  types: (pair) => pairs.types[pair].join(),
  documents: (pair) => pairs.documents[pair],
  denials: (pair) => pairs.denials[pair],
  probability: certaintyOf,
};

/** `sort` is a column's name, after a minus for descending order. The pairs come sorted by their documents. */
function parseSort(sort) {
  const column = sort.replace(/^-/, "");
  if (!Object.hasOwn(SORT_KEYS, column)) return { column: "documents", descending: true };
  return { column, descending: sort.startsWith("-") };
}

function sortPairs(chosen, { column, descending }) {
  // Comparing words is slow, so each distinct value is put in its place once.
  const values = chosen.map(SORT_KEYS[column]);
  const compare = typeof values[0] === "string" ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  const placeOf = new Map([...new Set(values)].sort(compare).map((value, place) => [value, place]));
  const places = values.map((value) => placeOf.get(value) * (descending ? -1 : 1));
  return range(chosen.length)
    .sort((a, b) => places[a] - places[b])
    .map((index) => chosen[index]);
}

function choosePairs(filters) {
  const chosen = listTests(filters).reduce((remaining, test) => remaining.filter(test), allPairs);
  return filters.sort ? sortPairs(chosen, parseSort(filters.sort)) : chosen;
}
