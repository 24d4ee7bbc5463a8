// Turns what is typed into terms. A term is {text, ends} for a name or a class, or {text, document}.

// The comma in "1,25-dihydroxyvitamin D" and the sign in "(+)-catechin" part nothing.
const SEPARATOR = /(?<!\d),|,(?!\d)|;|\+(?!\))|&|\s(?:and|with)(?:\s|$)/i;
const QUOTED = /(".*?")/;

/** Lower-case words without accents, each between spaces. Digits are words, so that "vitamin D" finds "vitamin D3". */
function toWords(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return ` ${(plain.match(/\p{L}+|\p{N}+/gu) ?? [plain.trim()]).join(" ")} `;
}

const toSingular = (words) => words.replace(/(?<=\p{L}{3})s $/u, " ");

let searchIndex;
function getSearchIndex() {
  searchIndex ??= {
    names: allEnds.map((end) => [ends.name[end], ...ends.spellings[end]].map(toWords)),
    ids: ends.concepts.map((concepts) => concepts.map((concept) => concept.toLowerCase())),
    classNames: classes.name.map((name) => toSingular(toWords(name))),
  };
  return searchIndex;
}

const endsWithName = (fits) => allEnds.filter((end) => getSearchIndex().names[end].some(fits));

/** The term for a whole name, an id or a class, with all that lies below it; or null. */
function findExactly(text) {
  const { ids, classNames } = getSearchIndex();
  const words = toWords(text);
  const singular = toSingular(words);
  const id = text.toLowerCase();
  const forms = [words, singular, `${singular.trimEnd()}s `];
  const named = [...endsWithName((name) => forms.includes(name)), ...allEnds.filter((end) => ids[end].includes(id))];
  const general = new Set([
    ...named.flatMap((end) => ends.standsFor[end]),
    ...range(classes.length).filter((number) => classNames[number] === singular),
  ]);
  if (!named.length && !general.size) return null;
  const longerNames = endsWithName((name) => name.includes(words));
  return { text, ends: new Set([...named, ...longerNames, ...[...general].flatMap(membersOf)]) };
}

/** The members of classes that a plural is short for: "azoles" for "azole antifungals". */
function findByPlural(words) {
  const singular = toSingular(words);
  if (singular === words) return [];
  return range(classes.length)
    .filter((number) => getSearchIndex().classNames[number].includes(singular))
    .flatMap(membersOf);
}

/** The term that a text stands for. The start of a word counts only where no whole word fits. */
function findTerm(text) {
  const exact = findExactly(text);
  if (exact) return exact;
  const documentId = allDocumentIds.find((id) => id.length === text.length && id.toLowerCase() === text.toLowerCase());
  if (documentId !== undefined) return { text, document: documentId };
  const words = toWords(text);
  const whole = [...endsWithName((name) => name.includes(words)), ...findByPlural(words)];
  return { text, ends: new Set(whole.length ? whole : endsWithName((name) => name.includes(words.trimEnd()))) };
}

const isFound = (term) => !term.ends || term.ends.size > 0;

/** One term, or else two if the text is two names with only a space between them. */
function findTerms(text) {
  const term = findTerm(text);
  if (isFound(term)) return [term];
  const words = text.split(/\s+/);
  for (let cut = 1; cut < words.length; cut++) {
    const halves = [words.slice(0, cut), words.slice(cut)].map((half) => findTerm(half.join(" ")));
    if (halves.every(isFound)) return halves;
  }
  return [term];
}

/** A name in quotes stands for the rows that show just that name. */
const quote = (name) => `"${name.replaceAll('"', "")}"`;

function findQuoted(quoted) {
  const matching = allEnds.filter((end) => quote(ends.name[end]).toLowerCase() === quoted.toLowerCase());
  const text = quoted.slice(1, -1);
  return matching.length ? { text, ends: new Set(matching) } : findTerm(text);
}

function parseSearch(search) {
  return search.split(QUOTED).flatMap((piece, place) => {
    if (place % 2) return [findQuoted(piece)];
    const parts = piece
      .split(SEPARATOR)
      .map((part) => part.trim())
      .filter(Boolean);
    // A name may hold a separator itself: "sulfamethoxazole and trimethoprim". A comma or a plus always parts.
    const whole = parts.length > 1 && !/[+,]\s/.test(piece) && findExactly(piece.trim());
    return whole ? [whole] : parts.flatMap(findTerms);
  });
}

/** How a term was understood, for the line under the search box. */
function describeTerm(term) {
  const MOST_NAMES = 4;
  if (!term.ends) return `Document ${term.document}.`;
  if (!term.ends.size) return `Nothing here is called “${term.text}”.`;
  const names = [...new Set([...term.ends].map((end) => ends.name[end]))];
  if (names.length === 1 && toWords(names[0]) === toWords(term.text)) return "";
  const more = names.length > MOST_NAMES ? ` and ${formatCount(names.length - MOST_NAMES)} more` : "";
  return `“${term.text}” finds ${names.slice(0, MOST_NAMES).join(", ")}${more}.`;
}
