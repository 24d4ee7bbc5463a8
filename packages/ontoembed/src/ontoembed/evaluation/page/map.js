
// The map, with its search and its legend.
const PALETTE = ["#3b74c4", "#ee8a1e", "#2f9e62", "#d8433f", "#8c5fc9", "#17a9b8", "#e569b3", "#8a5a3c", "#b3ac1a", "#23366b"];
const LISTED = 50;
const canvas = byId("map"), pen = canvas.getContext("2d"), tip = byId("tip");
const everyone = data.ids.map((_, concept) => concept);
const searchable = everyone.map((concept) => `${data.labels[concept]}\n${data.ids[concept]}`.toLowerCase());
const colourOf = (branch) => PALETTE[branch] ?? "#b4bbc6";
const nameOf = (concept) => (data.labels[concept] ? `${data.labels[concept]} (${data.ids[concept]})` : data.ids[concept]);
const WHOLE_VIEW = { x: 0.5, y: 0.5, zoom: 1 };
const view = { ...WHOLE_VIEW };
let xy = data.maps[0].xy, marked = null, chosen = null, frame = 0;

const scale = () => 0.94 * view.zoom * Math.min(canvas.clientWidth, canvas.clientHeight);
const placeOf = (concept) => [xy[2 * concept] / data.grid, xy[2 * concept + 1] / data.grid];

function projection() {
  const size = scale(), left = canvas.clientWidth / 2, top = canvas.clientHeight / 2;
  return (concept) => {
    const [x, y] = placeOf(concept);
    return [left + (x - view.x) * size, top + (y - view.y) * size];
  };
}

function draw() {
  const project = projection();
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const dots = (concepts, alpha) => {
    const radius = Math.min(5, Math.max(0.9, 100 / Math.sqrt(concepts.length)) * Math.sqrt(view.zoom));
    pen.globalAlpha = alpha;
    for (const concept of concepts) {
      const [x, y] = project(concept);
      pen.fillStyle = colourOf(data.colours[concept]);
      if (radius < 2) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius); // much the quicker
      else { pen.beginPath(); pen.arc(x, y, radius, 0, 2 * Math.PI); pen.fill(); }
    }
  };
  dots(everyone, marked ? 0.07 : 0.75);
  if (marked) dots(marked, 1);
  if (chosen !== null) {
    Object.assign(pen, { globalAlpha: 1, lineWidth: 2 });
    pen.beginPath(); pen.arc(...project(chosen), 9, 0, 2 * Math.PI); pen.stroke();
  }
  showTip(chosen);
}

function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

function showTip(concept) {
  tip.hidden = true;
  if (concept === null) return;
  const [x, y] = projection()(concept);
  if (x < 0 || y < 0 || x > canvas.clientWidth || y > canvas.clientHeight) return;
  Object.assign(tip, { hidden: false, textContent: nameOf(concept) });
  tip.style.left = `${Math.max(0, Math.min(x + 12, canvas.clientWidth - 300))}px`;
  tip.style.top = `${y + 12}px`;
}

function conceptAt({ offsetX, offsetY }) {
  const project = projection();
  let found = null, least = 10;
  for (const concept of marked ?? everyone) {
    const [x, y] = project(concept), distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < least) [found, least] = [concept, distance];
  }
  return found;
}

function entry(branch, text, note, onclick) {
  const dot = html("i", { style: `background: ${colourOf(branch)}` });
  const button = html("button", { type: "button", title: text }, dot, html("span", {}, text), html("small", {}, note));
  return Object.assign(button, { onclick });
}

function goTo(concept) {
  [view.x, view.y] = placeOf(concept);
  view.zoom = Math.max(view.zoom, 4);
  chosen = concept;
  redraw();
}

function mark(concepts, button = null) {
  [marked, chosen] = [concepts, null];
  for (const other of byId("legend").children) other.setAttribute("aria-pressed", other === button);
  const shown = concepts ? `of ${whole(everyone.length)}` : `of ${whole(data.concepts)} concepts on the map`;
  byId("count").textContent = `${whole((concepts ?? everyone).length)} ${shown}`;
  // Shortest first, which puts an exact match on top.
  const listed = [...(concepts ?? [])].sort((a, b) => data.labels[a].length - data.labels[b].length).slice(0, LISTED);
  byId("hits").replaceChildren(...listed.map((concept) => {
    const [id, label] = [data.ids[concept], data.labels[concept]];
    return entry(data.colours[concept], label || id, label && id.length < 20 ? id : "", () => goTo(concept));
  }));
  redraw();
}

byId("search").oninput = ({ target }) => {
  const query = target.value.trim().toLowerCase();
  mark(query ? everyone.filter((concept) => searchable[concept].includes(query)) : null);
};
byId("reset").onclick = () => { Object.assign(view, WHOLE_VIEW); byId("search").value = ""; mark(null); };
byId("method").append(...data.maps.map(({ name }) => html("option", {}, name)));
byId("method").onchange = ({ target }) => {
  xy = data.maps[target.selectedIndex].xy;
  if (chosen === null) redraw(); else goTo(chosen);
};
for (const [branch, name] of [...data.branches.entries(), [-1, "other"]]) {
  const members = everyone.filter((concept) => data.colours[concept] === branch);
  const button = entry(branch, name, whole(members.length), () => {
    byId("search").value = "";
    if (marked === members) mark(null); else mark(members, button);
  });
  if (members.length) byId("legend").append(button);
}
canvas.onpointermove = (event) => {
  if (!event.buttons) return showTip(conceptAt(event) ?? chosen);
  view.x -= event.movementX / scale();
  view.y -= event.movementY / scale();
  redraw();
};
canvas.onpointerleave = () => showTip(chosen);
canvas.onwheel = (event) => {
  event.preventDefault();
  const before = scale();
  view.zoom = Math.min(200, Math.max(1, view.zoom * Math.exp(-event.deltaY / 400)));
  const shift = 1 / before - 1 / scale(); // keeps the point under the pointer in place
  view.x += (event.offsetX - canvas.clientWidth / 2) * shift;
  view.y += (event.offsetY - canvas.clientHeight / 2) * shift;
  redraw();
};
window.onresize = redraw;
mark(null);
