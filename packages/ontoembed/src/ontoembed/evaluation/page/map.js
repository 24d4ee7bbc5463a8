
// The map, with its search, its legend and the chosen concept's neighbours. Every control changes `state` through
// `update`, and the page is drawn from `state` alone. The browser's history keeps it, so that Back restores it.
const PALETTE = [
  "#3b74c4", "#ee8a1e", "#2f9e62", "#d8433f", "#8c5fc9", "#17a9b8", "#e569b3", "#8a5a3c", "#b3ac1a", "#23366b",
];
const OTHER_COLOUR = "#b4bbc6";
const MAX_HITS = 50;
const MAX_ZOOM = 200, ZOOM_ON_CHOICE = 4, ZOOM_STEP = 1.5;
const POINTER_REACH = 10, KEY_STEP = 60; // pixels
const WHOLE_VIEW = { x: 0.5, y: 0.5, zoom: 1 };
const START = { ...WHOLE_VIEW, method: 0, query: "", branch: null, chosen: null };

const canvas = byId("map"), pen = canvas.getContext("2d"), tip = byId("tip");
const everyone = data.ids.map((_, concept) => concept);
const maps = data.maps.map(({ xy, neighbours }) => ({ xy: unpack(xy), neighbours: unpack(neighbours) }));
const plainLabels = data.labels.map(plain);
const searchable = everyone.map((concept) => `${plainLabels[concept]} ${plain(data.ids[concept])}`);
const state = { ...START };
let marked = null; // the concepts that the search or the branch picks out
let frame = 0;

function unpack(base64) {
  return new Uint16Array(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)).buffer);
}

/** Lower case, without accents, and with one space for any punctuation. */
function plain(text) {
  return text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

const colourOf = (branch) => PALETTE[branch] ?? OTHER_COLOUR;
const nameOf = (concept) => (data.labels[concept] ? `${data.labels[concept]} (${data.ids[concept]})` : data.ids[concept]);

function placeOf(concept, method = state.method) {
  const { xy } = maps[method];
  return { x: xy[2 * concept] / data.grid, y: xy[2 * concept + 1] / data.grid };
}

function neighboursOfChosen() {
  if (state.chosen === null) return [];
  const { neighbours } = maps[state.method], count = neighbours.length / everyone.length;
  const listed = neighbours.subarray(state.chosen * count, (state.chosen + 1) * count);
  return [...listed].filter((concept) => concept !== state.chosen);
}

function findMarked() {
  if (state.branch !== null) return everyone.filter((concept) => data.colours[concept] === state.branch);
  if (!state.query.trim()) return null;
  const words = plain(state.query).split(" ").filter(Boolean);
  if (!words.length) return everyone.filter((concept) => data.labels[concept].includes(state.query.trim()));
  return everyone.filter((concept) => words.every((word) => searchable[concept].includes(word)));
}

/** Exact matches first, then the shortest labels. */
function bestHits() {
  const query = plain(state.query);
  const order = (concept) => (plainLabels[concept] === query ? -1 : data.labels[concept].length);
  return [...(marked ?? [])].sort((first, second) => order(first) - order(second)).slice(0, MAX_HITS);
}

// Drawing

const pixelsPerUnit = () => 0.94 * state.zoom * Math.min(canvas.clientWidth, canvas.clientHeight);

function projection() {
  const scale = pixelsPerUnit(), left = canvas.clientWidth / 2, top = canvas.clientHeight / 2;
  return (concept) => {
    const { x, y } = placeOf(concept);
    return [left + (x - state.x) * scale, top + (y - state.y) * scale];
  };
}

function drawDots(concepts, opacity) {
  const project = projection();
  const radius = Math.min(5, Math.max(0.9, 100 / Math.sqrt(concepts.length)) * Math.sqrt(state.zoom));
  pen.globalAlpha = opacity;
  for (const concept of concepts) {
    const [x, y] = project(concept);
    pen.fillStyle = colourOf(data.colours[concept]);
    if (radius < 2) {
      pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius); // far quicker than a circle
    } else {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

function drawRing(concept, radius, lineWidth) {
  Object.assign(pen, { globalAlpha: 1, lineWidth });
  pen.beginPath();
  pen.arc(...projection()(concept), radius, 0, 2 * Math.PI);
  pen.stroke();
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const isFaded = marked && (state.chosen === null || state.branch !== null);
  drawDots(everyone, isFaded ? 0.12 : 0.75);
  if (marked) drawDots(marked, 1);
  if (state.chosen !== null) {
    drawDots([...neighboursOfChosen(), state.chosen], 1);
    for (const neighbour of neighboursOfChosen()) drawRing(neighbour, 6, 1);
    drawRing(state.chosen, 9, 2.5);
  }
  showTip(state.chosen);
}

function showTip(concept) {
  tip.hidden = true;
  if (concept === null) return;
  const [x, y] = projection()(concept);
  if (x < 0 || y < 0 || x > canvas.clientWidth || y > canvas.clientHeight) return;
  Object.assign(tip, { hidden: false, textContent: nameOf(concept) });
  tip.style.left = "0";
  tip.style.left = `${Math.max(0, Math.min(x + 12, canvas.clientWidth - tip.offsetWidth))}px`;
  tip.style.top = `${y + 12}px`;
}

function conceptAt({ offsetX, offsetY }) {
  const project = projection();
  let nearest = null, least = POINTER_REACH;
  for (const concept of everyone) {
    const [x, y] = project(concept), distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < least) [nearest, least] = [concept, distance];
  }
  return nearest;
}

// The lists beside the map

function listEntry(branch, text, note, onclick) {
  const dot = html("i", { style: `background: ${colourOf(branch)}` });
  const button = html("button", { type: "button", title: text }, dot, html("span", {}, text), html("small", {}, note));
  return Object.assign(button, { onclick });
}

function conceptEntry(concept) {
  const id = data.ids[concept], label = data.labels[concept];
  const entry = listEntry(data.colours[concept], label || id, label && id.length < 20 ? id : "", () => choose(concept));
  entry.onpointerenter = entry.onfocus = () => showTip(concept);
  entry.onpointerleave = entry.onblur = () => showTip(state.chosen);
  return entry;
}

function showMarked() {
  marked = findMarked();
  for (const button of byId("legend").children) button.ariaPressed = button.value === String(state.branch);
  byId("count").textContent = marked
    ? `${whole(marked.length)} of ${whole(everyone.length)}`
    : `${whole(everyone.length)} of ${whole(data.concepts)} concepts on the map`;
  byId("hits").replaceChildren(...bestHits().map(conceptEntry));
}

function showNeighbours() {
  const hadFocus = byId("neighbours").contains(document.activeElement);
  byId("choice").hidden = state.chosen === null;
  byId("chosen").textContent = state.chosen === null ? "" : `Nearest to ${nameOf(state.chosen)}`;
  byId("neighbours").replaceChildren(...neighboursOfChosen().map(conceptEntry));
  if (hadFocus) byId("chosen").focus();
}

// Changes of state

function update(changes) {
  Object.assign(state, changes);
  if (byId("search").value !== state.query) byId("search").value = state.query;
  byId("method").selectedIndex = state.method;
  if ("query" in changes || "branch" in changes) showMarked();
  if ("chosen" in changes || "method" in changes) showNeighbours();
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
  rememberSoon();
}

let rememberTimer = 0;
const remember = () => history.replaceState({ ...state, concepts: everyone.length, maps: maps.length }, "");

/** Browsers limit how often the history may change, and a drag would exceed that. */
function rememberSoon() {
  clearTimeout(rememberTimer);
  rememberTimer = setTimeout(remember, 100);
}

function restore() {
  const saved = history.state, fits = saved?.concepts === everyone.length && saved.maps === maps.length;
  update(fits ? saved : { ...state });
}

/** The view that shows the chosen concept, or else the whole map. */
function viewFor(method) {
  return state.chosen === null ? WHOLE_VIEW : placeOf(state.chosen, method);
}

function choose(concept) {
  update({ ...placeOf(concept), zoom: Math.max(state.zoom, ZOOM_ON_CHOICE), chosen: concept });
}

function moveBy(right, down) {
  const within = (coordinate) => Math.min(1, Math.max(0, coordinate));
  update({ x: within(state.x + right / pixelsPerUnit()), y: within(state.y + down / pixelsPerUnit()) });
}

/** The point that lies `right` and `down` of the centre stays in place. */
function zoomBy(factor, right = 0, down = 0) {
  const before = state.zoom;
  state.zoom = Math.min(MAX_ZOOM, Math.max(1, before * factor));
  const growth = state.zoom / before - 1;
  moveBy(right * growth, down * growth);
}

// Controls

const KEYS = {
  ArrowLeft: () => moveBy(-KEY_STEP, 0),
  ArrowRight: () => moveBy(KEY_STEP, 0),
  ArrowUp: () => moveBy(0, -KEY_STEP),
  ArrowDown: () => moveBy(0, KEY_STEP),
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: () => update(WHOLE_VIEW),
  Escape: () => update({ chosen: null }),
};

function connectCanvas() {
  let dragged = 0; // pixels since the button went down
  canvas.onpointerdown = () => { dragged = 0; };
  canvas.onpointermove = (event) => {
    if (!event.buttons) return showTip(conceptAt(event) ?? state.chosen);
    dragged += Math.hypot(event.movementX, event.movementY);
    moveBy(-event.movementX, -event.movementY);
  };
  canvas.onclick = (event) => {
    if (dragged < POINTER_REACH) update({ chosen: conceptAt(event) });
  };
  canvas.onpointerleave = () => showTip(state.chosen);
  canvas.onwheel = (event) => {
    event.preventDefault();
    const right = event.offsetX - canvas.clientWidth / 2, down = event.offsetY - canvas.clientHeight / 2;
    zoomBy(Math.exp(-event.deltaY / 400), right, down);
  };
  canvas.onkeydown = (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    KEYS[event.key]();
  };
}

function connectSidebar() {
  byId("search").oninput = ({ target }) => update({ ...viewFor(state.method), query: target.value, branch: null });
  byId("search").onkeydown = ({ key }) => {
    if (key === "Enter" && marked?.length) choose(bestHits()[0]);
  };
  byId("reset").onclick = () => update({ ...START, method: state.method });
  byId("zoom-in").onclick = KEYS["+"];
  byId("zoom-out").onclick = KEYS["-"];
  byId("method").append(...data.maps.map(({ name }) => html("option", {}, name)));
  byId("method").onchange = ({ target }) => update({ ...viewFor(target.selectedIndex), method: target.selectedIndex });
  for (const [branch, name] of [...data.branches.entries(), [-1, "other"]]) {
    const size = data.colours.filter((colour) => colour === branch).length;
    const toggle = () => update({ ...WHOLE_VIEW, query: "", branch: state.branch === branch ? null : branch });
    if (size) byId("legend").append(Object.assign(listEntry(branch, name, whole(size), toggle), { value: branch }));
  }
}

connectCanvas();
connectSidebar();
window.onresize = () => update({});
window.onpageshow = restore;
window.onbeforeunload = () => { remember(); };
