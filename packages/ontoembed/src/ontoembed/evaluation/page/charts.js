"use strict";
// The heading, the table and the box charts. Text enters the page only through `append`, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const whole = (number) => number.toLocaleString("en");

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function showHeading() {
  const name = data.sources.map((source) => source.name).join(", ") || "Ontology";
  const { parents, relations, leaves } = data.held_out;
  const counts = `${whole(parents)} parents, ${whole(relations)} other edges, ${whole(leaves)} concepts`;
  const later = data.later_sources?.map((source) => source.name).join(", ");
  const origin = data.later_sources ? `asked for what ${later || "a later release"} added` : "hidden from training";
  const held = parents + relations + leaves ? `${origin}: ${counts}` : "nothing hidden from training";
  document.title = `${name}: ${document.title}`;
  byId("title").append(name);
  const seeds = `seed${data.seeds.length > 1 ? "s" : ""} ${data.seeds.join(", ")}`;
  byId("facts").append([`${whole(data.concepts)} concepts`, `${whole(data.edges)} edges`, held, seeds].join(" · "));
}

function figureCell(result, { key, better }) {
  if (!(key in result)) return html("td", {}, "–");
  const values = data.results.filter((other) => key in other).map((other) => other[key]);
  const best = better && values.length > 1 && result[key] === Math[better === "lower" ? "min" : "max"](...values);
  const spread = key in result.spread ? ` ±${result.spread[key].toFixed(3)}` : "";
  const bar = html("div", { class: "bar", style: `width: ${(100 * result[key]) / (Math.max(...values) || 1)}%` });
  return html("td", best ? { class: "best" } : {}, result[key].toFixed(3), html("small", {}, spread), bar);
}

function showTable() {
  const row = (title, note, cell) =>
    html("tr", {}, html("th", { scope: "row" }, title, html("small", {}, note)), ...data.results.map(cell));
  const names = data.results.map((result) => html("th", { scope: "col" }, result.name));
  const rows = data.columns.map((column) => {
    const figures = row(column.title, column.better && `${column.better} is better`, (result) => figureCell(result, column));
    return fill(figures, {}, [html("td", { class: "verdict" }, column.verdict)]);
  });
  rows.push(
    row("Dimensions", "", (result) => html("td", {}, result.dim ? whole(result.dim) : "–")),
    row("Training", "", (result) => html("td", {}, "seconds" in result ? `${result.seconds.toFixed(1)} s` : "–")));
  const verdictHead = data.columns.some((column) => column.verdict) ? "Is the lead real?" : "";
  const head = html("tr", {}, html("th", {}, "Figure"), ...names, html("th", {}, verdictHead));
  byId("figures").append(html("thead", {}, head), html("tbody", {}, ...rows));
}

function showMeanings() {
  const meanings = data.columns.map(({ title, meaning }) => [title, meaning.replaceAll("`", "")]);
  if (data.results.some((result) => !result.dim)) {
    meanings.push(["popularity", "A baseline without vectors. It always answers with the commonest targets."]);
  }
  meanings.push(
    ["±", "How much the figure varies between repeats with other samples or seeds (the standard deviation)."],
    ["–", "Not measured. The baseline has no vectors, most methods cannot embed an unseen concept, and ready-made " +
      "vectors are neither trained here nor used for suggestions."],
    ["Is the lead real?", "The best counts as better than the second if the gap is over twice its standard error."]);
  for (const [term, meaning] of meanings) byId("meanings").append(html("dt", {}, term), html("dd", {}, meaning));
}

function boxChart(boxes, top, metric) {
  const y = (distance) => 138 - (130 * distance) / top;
  const parts = [svg("text", { x: 146, y: 166 }, "edges apart")];
  parts.push(svg("text", { transform: "translate(8 73) rotate(-90)" }, `${metric} distance`));
  for (let step = 0; step <= 4; step++) {
    const at = y((top * step) / 4);
    parts.push(svg("line", { class: "grid", x1: 42, x2: 250, y1: at, y2: at }));
    parts.push(svg("text", { x: 27, y: at + 3 }, ((top * step) / 4).toFixed(1)));
  }
  boxes.forEach(([low, lower, median, upper, high], hop) => {
    const x = 42 + ((hop + 0.5) * 208) / boxes.length;
    parts.push(
      svg("line", { x1: x, x2: x, y1: y(low), y2: y(high) }),
      svg("rect", { x: x - 9, y: y(upper), width: 18, height: y(lower) - y(upper) },
        svg("title", {}, `median ${median.toFixed(3)}`)),
      svg("line", { class: "median", x1: x - 9, x2: x + 9, y1: y(median), y2: y(median) }),
      svg("text", { x, y: 152 }, hop + 1));
  });
  return svg("svg", { viewBox: "0 0 252 170", role: "img", "aria-label": "Vector distance by path distance" }, ...parts);
}

function showCharts() {
  const results = data.results.filter((result) => result.distance_by_hop.length);
  for (const { name, metric, distance_by_hop: boxes } of results) {
    const alike = results.filter((other) => other.metric === metric); // these share a scale
    const top = 0.4 * Math.ceil(Math.max(0.1, ...alike.flatMap((other) => other.distance_by_hop.flat())) / 0.4);
    byId("charts").append(html("figure", {}, html("figcaption", {}, name), boxChart(boxes, top, metric)));
  }
}

showHeading();
showTable();
showMeanings();
showCharts();
