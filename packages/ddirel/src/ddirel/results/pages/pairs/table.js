// The table of pairs. Only the first rows are drawn, however many are chosen.

const ROWS_AT_ONCE = 100;
const openPairs = new Set();
let chosenPairs = [];
let drawnRows = 0;

/** An end's name, with its ids and what the texts call it, so that a wrong link can be seen. */
function drawEnd(pair, side) {
  const MOST_SPELLINGS = 3;
  const name = nameOf(pair, side);
  const spellings = pairs[`${side}Spellings`][pair];
  const distinct = new Map(spellings.map((spelling) => [toWords(spelling), spelling]));
  distinct.delete(toWords(name));
  const others = [...distinct.values()];
  const shown = others.length > MOST_SPELLINGS ? [...others.slice(0, MOST_SPELLINGS), "…"] : others;
  return [
    span(`name ${side}`, name),
    " ",
    others.length > 0 && element("small", { className: "spellings" }, `as ${shown.join(", ")}`),
    element("small", { className: "ids" }, ends.concepts[pairs[side][pair]].join(" ")),
  ];
}

function drawFinding(pair) {
  const finding = findings[pairs.finding[pair]];
  // A directed relation keeps its head and tail, even where the tail is the one that acts.
  const verb = finding.precipitant === "tail" ? describeFinding(pair, finding, pairs.verb[pair]) : pairs.verb[pair];
  const others = pairs.otherFindings[pair];
  return [
    span(`verb ${styleOf(finding, pairs.documents[pair] === 0)}`, verb),
    others && element("small", { className: "also" }, `also: ${others}`),
  ];
}

function drawBadges(pair, counts) {
  const isNew = offers("known") && !pairs.known[pair];
  return [
    isNew && span("badge new", "new"),
    counts?.right > 0 && span("badge right", `✓ ${counts.right}`),
    counts?.wrong > 0 && span("badge wrong", `✗ ${counts.wrong}`),
  ].filter(Boolean);
}

function showBadges() {
  const counts = countMarks();
  for (const row of byId("rows").querySelectorAll(".pair")) {
    const pair = Number(row.dataset.pair);
    row.querySelector(".badges").replaceChildren(...drawBadges(pair, counts.get(pair)));
  }
}

function setOpen(row, isOpen) {
  const pair = Number(row.dataset.pair);
  row.querySelector(".toggle").setAttribute("aria-expanded", isOpen);
  row.classList.toggle("open", isOpen);
  if (isOpen) {
    openPairs.add(pair);
    const colSpan = [...row.cells].filter((cell) => cell.checkVisibility()).length;
    row.after(element("tr", { className: "evidence" }, element("td", { colSpan }, drawEvidence(pair))));
  } else {
    openPairs.delete(pair);
    row.nextElementSibling.remove();
  }
}

function drawRow(pair) {
  const cell = (className, ...children) => element("td", { className }, ...children);
  const numberCell = (name, text, unit) =>
    element("td", { className: `number ${name}${text === "0" ? " zero" : ""}`, "data-unit": unit }, text);
  const [documents, denials, probability] = [pairs.documents[pair], pairs.denials[pair], pairs.probability[pair]];
  const sentence = describeFinding(pair, findings[pairs.finding[pair]], pairs.verb[pair]);
  const row = element(
    "tr",
    { className: "pair", "data-pair": pair },
    cell(
      "first",
      button({ className: "toggle", "aria-expanded": false, "aria-label": sentence }),
      drawEnd(pair, "head"),
    ),
    cell("finding", drawFinding(pair)),
    cell("second", drawEnd(pair, "tail")),
    cell("types", pairs.types[pair].join(", "), " ", span("badges")),
    numberCell("documents", formatCount(documents), documents === 1 ? "document" : "documents"),
    numberCell("denials", formatCount(denials), denials === 1 ? "denial" : "denials"),
    numberCell("probability", probability === null ? "" : formatProbability(probability), "probability"),
  );
  row.onclick = (event) => {
    const isSelectingText = getSelection().type === "Range" && row.contains(getSelection().anchorNode);
    if (event.target.matches(".toggle") || !isSelectingText) setOpen(row, !openPairs.has(pair));
  };
  return row;
}

/** Draw the next rows, and return them. */
function showMoreRows() {
  const rows = chosenPairs.slice(drawnRows, drawnRows + ROWS_AT_ONCE).map(drawRow);
  byId("rows").append(...rows);
  drawnRows += rows.length;
  for (const row of rows) if (openPairs.has(Number(row.dataset.pair))) setOpen(row, true);
  showBadges();
  const remaining = chosenPairs.length - drawnRows;
  byId("more-rows").hidden = remaining === 0;
  byId("more-rows").textContent = `Show ${Math.min(remaining, ROWS_AT_ONCE)} more of ${formatCount(remaining)}`;
  return rows;
}

function showTable(chosen, sort) {
  chosenPairs = chosen;
  drawnRows = 0;
  byId("rows").replaceChildren();
  showMoreRows();
  byId("count").textContent = `${formatCount(chosen.length)} of ${countOf(pairs.length, "pair")}`;
  byId("empty").hidden = chosen.length > 0;
  for (const header of document.querySelectorAll("th")) {
    const direction = sort.descending ? "descending" : "ascending";
    header.ariaSort = header.dataset.sort === sort.column ? direction : null;
  }
}

/** Numbers start with the highest and words with the first; a second click turns the order round. */
function nextSort(header) {
  const descending = header.ariaSort ? header.ariaSort === "ascending" : header.classList.contains("number");
  return (descending ? "-" : "") + header.dataset.sort;
}

function moveBetweenRows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !event.target.matches(".toggle")) return;
  event.preventDefault();
  const toggles = [...byId("rows").querySelectorAll(".toggle")];
  toggles[toggles.indexOf(event.target) + step]?.focus();
}
