// The reader's marks. The browser keeps them for this page, and they can be saved as a corpus.
// A mark is {pair, verdict, reading}. The reading is what the sentence really says: the number of a finding,
// "denied", or "" for nothing about the pair.

const MARKS_KEY = `ddirel-marks-${byId("data").dataset.page}`;
let marksAreKept = true;

function loadMarks() {
  try {
    return new Map(JSON.parse(localStorage.getItem(MARKS_KEY)));
  } catch {
    marksAreKept = false; // the browser refuses storage to this page
    return new Map();
  }
}

/** By statement. */
let marks = loadMarks();

/** Give a statement a mark, or with null take it away. */
function setMark(statement, mark) {
  if (marksAreKept) marks = loadMarks(); // the page may be open in another tab too
  if (mark) marks.set(statement, mark);
  else marks.delete(statement);
  try {
    localStorage.setItem(MARKS_KEY, JSON.stringify([...marks]));
  } catch {
    marksAreKept = false;
  }
  document.dispatchEvent(new Event("marked"));
}

/** By pair, how many of its statements are marked right, and how many wrong. */
function countMarks() {
  const counts = new Map();
  for (const { pair, verdict } of marks.values()) {
    if (!counts.has(pair)) counts.set(pair, { right: 0, wrong: 0 });
    counts.get(pair)[verdict] += 1;
  }
  return counts;
}
