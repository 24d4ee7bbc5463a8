// The picture of one drug's partners: those that act on it to the left, those that it acts on to the right.

const MOST_PARTNERS = 8;
const MOST_WITHOUT_ROLE = 16;

/** The findings to draw for a pair, with their documents: each that has a role, or else the pair's own. */
function listArrows(pair) {
  const stated = findings
    .map((finding, number) => ({ finding, verb: finding.verb, documents: pairs.findingDocuments[pair][number] }))
    .filter(({ finding, documents }) => finding.precipitant && documents > 0);
  const leading = findings[pairs.finding[pair]];
  if (stated.length) return stated.sort((a, b) => (b.finding === leading) - (a.finding === leading));
  return [{ finding: leading, verb: pairs.verb[pair], documents: pairs.documents[pair] || pairs.denials[pair] }];
}

/** The partners of `focus` in three lists, the best attested first. One that acts both ways is in two of them. */
function groupPartners(chosen, focus) {
  const groups = { acting: new Map(), affected: new Map(), unstated: new Map() };
  for (const pair of chosen.toSorted((a, b) => a - b)) {
    const side = focus.ends.has(pairs.head[pair]) ? "tail" : "head";
    const name = nameOf(pair, side);
    for (const arrow of listArrows(pair)) {
      const { precipitant } = arrow.finding;
      const group = precipitant ? groups[precipitant === side ? "acting" : "affected"] : groups.unstated;
      const isDenied = pairs.documents[pair] === 0;
      if (!group.has(name))
        group.set(name, { ...arrow, name, pair, isDenied, style: styleOf(arrow.finding, isDenied) });
    }
  }
  const bestFirst = (a, b) => a.isDenied - b.isDenied || b.documents - a.documents;
  return Object.values(groups).map((group) => [...group.values()].sort(bestFirst));
}

function drawPartner({ name, pair, finding, verb, documents, style }, filters) {
  const words = `${describeFinding(pair, finding, verb)}: ${countOf(documents, "document")}`;
  const search = filters.named.length ? `${filters.search} + ${quote(name)}` : quote(name);
  const onclick = () => {
    openPairs.add(pair);
    goTo({ ...filters, search });
  };
  const properties = { className: `partner verb ${style}`, title: words, "aria-label": words, onclick };
  return button(properties, span("partner-name", name), element("small", {}, formatCount(documents)));
}

/** Lines between the rows of a list and the centre. They are thicker for more documents. */
function drawArrows(partners, towardsCentre) {
  const heaviest = Math.max(...partners.map((partner) => partner.documents), 4);
  const arrows = partners.map((partner, row) => {
    const [from, to] = towardsCentre ? [row + 0.5, partners.length / 2] : [partners.length / 2, row + 0.5];
    return svgElement("path", {
      class: partner.style,
      d: `M0 ${from} C50 ${from} 50 ${to} 100 ${to}`,
      "stroke-width": 1.5 + 5 * Math.sqrt((partner.documents - 1) / heaviest),
    });
  });
  const viewBox = `0 0 100 ${Math.max(partners.length, 1)}`;
  return svgElement("svg", { viewBox, preserveAspectRatio: "none", "aria-hidden": true }, ...arrows);
}

function drawWing(group, role, title, filters) {
  const partners = group.slice(0, MOST_PARTNERS);
  const list = element(
    "div",
    { className: "list" },
    partners.map((partner) => drawPartner(partner, filters)),
  );
  const arrows = element("div", { className: "arrows" }, drawArrows(partners, role === "acting"));
  const onclick = () => goTo({ ...filters, role: role === "acting" ? "affected" : "acts" });
  return element(
    "div",
    { className: `wing ${role}` },
    element("h3", {}, `${title} (${formatCount(group.length)})`),
    element("div", { className: "fan" }, role === "acting" ? [list, arrows] : [arrows, list]),
    group.length > partners.length && button({ className: "plain", onclick }, "List them all"),
  );
}

function showPartners(chosen, filters) {
  const { focus, named } = filters;
  const figure = byId("partners");
  figure.hidden = !focus || named.length > 1 || chosen.length === 0;
  if (figure.hidden) return;
  const name = focus.ends.size === 1 ? ends.name[[...focus.ends][0]] : focus.text;
  const [acting, affected, unstated] = groupPartners(chosen, focus);
  const withoutRole = unstated.slice(0, MOST_WITHOUT_ROLE).map((partner) => drawPartner(partner, filters));
  const hasRoles = acting.length + affected.length > 0;
  const parts = [
    element("figcaption", {}, `Partners of ${name} `, span("faint", "with their numbers of documents")),
    hasRoles &&
      element(
        "div",
        { className: "wings" },
        drawWing(acting, "acting", "Acting on it", filters),
        span("centre", name),
        drawWing(affected, "affected", "Affected by it", filters),
      ),
    unstated.length > 0 &&
      element(
        "div",
        { className: "without-role" },
        hasRoles && element("h3", {}, `No role stated (${formatCount(unstated.length)})`),
        withoutRole,
        unstated.length > withoutRole.length &&
          span("faint", `and ${formatCount(unstated.length - withoutRole.length)} more`),
      ),
  ];
  figure.replaceChildren(...parts.filter(Boolean));
}
