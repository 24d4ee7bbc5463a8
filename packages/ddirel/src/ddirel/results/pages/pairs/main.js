// Connects the controls, and draws the page.

const USAGE = "Two names, as in “A, B” or “A + B”, give that pair. A longer list gives all pairs within it.";

function fillChoices() {
  byId("type").append(...allTypes.toSorted().map((type) => new Option(type, type)));
  const sizes = classes.name.map(() => 0);
  for (const number of ends.classes.flat()) sizes[number] += 1;
  const listed = range(classes.length).filter((number) => classes.isListed[number]);
  byId("class").append(...listed.map((number) => new Option(`${classes.name[number]} (${sizes[number]})`, number)));
}

function showControls({ terms, named, focus, least }) {
  byId("hint").textContent = terms.map(describeTerm).join(" ").trim() || (terms.length > 1 ? "" : USAGE);
  byId("class-title").textContent = named.length === 1 ? "Class of the partner" : "Class";
  byId("role-title").textContent = focus ? `Role of ${focus.text}` : "Role (search first)";
  byId("role").disabled = !focus;
  byId("least-shown").textContent = Number(least).toFixed(2);
  const active = activeFields().filter((field) => field.name !== "sort");
  const folded = active.filter((field) => field.name !== "search");
  byId("filter-count").textContent = folded.length ? `(${folded.length} set)` : "";
  byId("clear").hidden = active.length === 0;
}

function showMarks() {
  const kept = marksAreKept ? "This browser keeps your marks." : "This browser will forget your marks: save them.";
  byId("save-marks").disabled = marks.size === 0;
  byId("save-marks").textContent = marks.size ? `Save ${countOf(marks.size, "mark")}` : "Save your marks";
  byId("save-marks").title = `${kept} Train on them with: ddirel train marks.jsonl --from MODEL -o NEW`;
  byId("marks-note").hidden = marksAreKept;
  byId("marks-note").textContent = kept;
  showBadges();
}

function showPage() {
  const filters = readFilters();
  const chosen = choosePairs(filters);
  showControls(filters);
  showPartners(chosen, filters);
  showTable(chosen, parseSort(filters.sort));
}

function showAddress() {
  readAddress();
  showPage();
}

function showForm() {
  showPage();
  history.replaceState(null, "", toAddress());
}

/** Show other filters, as a step that Back undoes. Those that are not given are cleared. */
function goTo(values) {
  for (const field of fields) field.value = values[field.name] ?? restingValue(field);
  history.pushState(null, "", toAddress());
  showPage();
  form.focus({ preventScroll: true }); // the button that was pressed is gone
  scrollTo(0, 0);
}

function focusSearch(event) {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  byId("search").select();
}

form.oninput = showForm;
form.onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => goTo({});
byId("save-rows").onclick = saveRows;
byId("save-marks").onclick = saveMarks;
byId("more-rows").onclick = () => showMoreRows()[0].querySelector(".toggle").focus();
byId("rows").onkeydown = moveBetweenRows;
for (const header of document.querySelectorAll("th")) {
  header.onclick = () => {
    byId("sort").value = nextSort(header);
    showForm();
  };
}
document.addEventListener("keydown", focusSearch);
document.addEventListener("marked", showMarks);
addEventListener("popstate", showAddress);

const wide = matchMedia("(min-width: 46rem)");
wide.onchange = () => (byId("more-filters").open = wide.matches);
wide.onchange();

fillChoices();
showAddress();
showMarks();
