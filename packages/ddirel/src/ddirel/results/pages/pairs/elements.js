// Makes elements. Text only ever enters the page as text nodes, never as markup.

const byId = (id) => document.getElementById(id);

/** An element with properties ("aria-…" and "data-…" become attributes) and children. Empty children are skipped. */
function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const span = (className, ...children) => element("span", { className }, ...children);

const button = (properties, ...children) => element("button", { type: "button", ...properties }, ...children);

const formatCount = (count) => count.toLocaleString("en");

const countOf = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
