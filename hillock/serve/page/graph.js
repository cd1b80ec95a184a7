// Draws the facts in #data. The memory's text reaches the page only through textContent.
"use strict";

const SPACING = 150; // the length that an edge settles at
const LABEL_LETTERS = 28;
const PAIR_BUDGET = 1.5e8; // comparisons that the layout may make: about a second's work

const byId = (id) => document.getElementById(id);
const { centre, more, facts } = JSON.parse(byId("data").textContent);
const picture = byId("picture");

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function shorten(text) {
  const letters = [...text];
  return letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS).join("")}…` : text;
}

function origin({ source, line, page, told }) {
  const name = line && !told ? `${source}:${line}` : source;
  return [name, page && `page ${page}`, told && `told ${told}`].filter(Boolean).join(", ");
}

function build() {
  const named = new Map();
  const node = (key, name) => {
    if (!named.has(key)) {
      // A sunflower's spiral: an even start, and the same picture every time.
      const [radius, angle] = [SPACING * Math.sqrt(named.size), named.size * 2.4];
      const [x, y] = [radius * Math.cos(angle), radius * Math.sin(angle)];
      named.set(key, { name, x, y, dx: 0, dy: 0 });
    }
    return named.get(key);
  };
  const edges = facts.map((fact) => ({
    fact,
    from: node(fact.subject, fact.subject),
    to: node(fact.object || fact.id, fact.object), // with no object, a nameless end of its own
    words: fold(
      [fact.subject, fact.object, fact.text, ...fact.citations.flatMap((c) => [c.quote, c.source])]
        .join(" "),
    ),
  }));
  return { nodes: [...named.values()], edges };
}

// Entities repel, edges pull, and a weak pull to the middle keeps separate parts in view.
function layOut({ nodes, edges }) {
  const rounds = Math.min(400, Math.ceil((2 * PAIR_BUDGET) / nodes.length ** 2));
  const push = (a, b, dx, dy, force) => {
    a.dx += dx * force;
    a.dy += dy * force;
    b.dx -= dx * force;
    b.dy -= dy * force;
  };
  for (let round = 0; round < rounds; round++) {
    // Far pushes untangle the start; kept up, they would scatter the parts too small to read.
    const reach = SPACING * (1.7 + 30 * (1 - round / rounds) ** 8);
    for (const node of nodes) [node.dx, node.dy] = [-0.1 * node.x, -0.12 * node.y];
    for (let i = 0; i < nodes.length; i++) {
      for (let j = 0; j < i; j++) {
        const dx = nodes[i].x - nodes[j].x;
        const dy = nodes[i].y - nodes[j].y;
        const squared = dx * dx + dy * dy + 1;
        if (squared < reach * reach) push(nodes[i], nodes[j], dx, dy, SPACING * SPACING / squared);
      }
    }
    for (const { from, to } of edges) {
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      push(from, to, dx, dy, Math.hypot(dx, dy) / SPACING);
    }
    const stride = SPACING * Math.sqrt(nodes.length) * 0.2 * (1 - round / rounds) ** 3;
    for (const node of nodes) {
      const share = Math.min(1, stride / (Math.hypot(node.dx, node.dy) || 1));
      node.x += node.dx * share;
      node.y += node.dy * share;
    }
  }
}

function drawEdge(edge, earlier) {
  const { fact, from, to } = edge;
  const state = `${fact.stance} ${fact.retired ? "retired" : ""}`;
  // Edges between the same two entities bow out to either side in turn.
  const side = (earlier % 2 ? 1 : -1) * (from.name < to.name ? 1 : -1);
  const bow = 0.35 * Math.ceil(earlier / 2) * side;
  const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
  const [outX, outY] = from === to ? [0, -90] : [(from.y - to.y) * bow, (to.x - from.x) * bow];
  const bend = from === to ? `c-50 -60 50 -60 0 0` : `Q${x + outX} ${y + outY} ${to.x} ${to.y}`;
  const d = `M${from.x} ${from.y}${bend}`;
  const cited = fact.citations.map((c) => `“${c.quote}” (${origin(c)})`);
  const prefix = { affirmed: "", denied: "not: ", hedged: "perhaps: " }[fact.stance];

  edge.shape = add(byId("edges"), "g", { class: `edge ${state}` });
  add(edge.shape, "title", {}, [fact.text, ...cited].join("\n"));
  add(edge.shape, "path", { class: "reach", d });
  add(edge.shape, "path", { class: "line", d, "stroke-width": 1.5 + 6 * fact.weight });
  add(edge.shape, "text", { x: x + outX / 2, y: y + outY / 2 }, prefix + shorten(fact.predicate));
  edge.shape.addEventListener("click", () => dragged || show((other) => other === edge));

  edge.item = add(byId("facts"), "li", { class: state });
  add(edge.item, "strong", {}, fact.text);
  if (fact.retired) add(edge.item, "span", {}, ` (retired ${fact.retired.slice(0, 10)})`);
  for (const citation of fact.citations) {
    add(edge.item, "blockquote", {}, `“${citation.quote}”`);
    add(edge.item, "cite", {}, origin(citation));
  }
}

function drawNode(node) {
  node.shape = add(byId("nodes"), "g", { class: node.name === centre ? "node centre" : "node" });
  add(node.shape, "title", {}, node.name);
  const touches = (edge) => edge.from === node || edge.to === node;
  // Hubs are named in larger letters, so that a large graph can be read before zooming in.
  const size = 14 + Math.min(20, (graph.edges.filter(touches).length - 1) * facts.length / 150);
  add(node.shape, "circle", { cx: node.x, cy: node.y, r: node.name ? 6 : 2 });
  add(node.shape, "text", { x: node.x, y: node.y - 13, "font-size": size }, shorten(node.name));
  node.shape.addEventListener("click", () => dragged || show(touches));
}

// Lists the facts that pass `wanted`, dims the others, and brings the rest into view.
function show(wanted) {
  const shown = new Set(graph.edges.filter(wanted));
  const lit = new Set([...shown].flatMap((edge) => [edge.from, edge.to]));
  for (const edge of graph.edges) {
    edge.shape.classList.toggle("dim", !shown.has(edge));
    edge.item.hidden = !shown.has(edge);
  }
  for (const node of graph.nodes) node.shape.classList.toggle("dim", !lit.has(node));
  const rest = more ? " The memory holds more than this page shows." : "";
  byId("count").textContent = `${shown.size} of ${facts.length} facts.${rest}`;
  if (lit.size) frame([...lit]);
}

function frame(nodes) {
  const span = (values, least) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const size = Math.max(least, high - low + 2 * SPACING);
    return [(low + high - size) / 2, size];
  };
  const [x, width] = span(nodes.map((node) => node.x), 700);
  const [y, height] = span(nodes.map((node) => node.y), 500);
  picture.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
}

function search() {
  const words = fold(byId("search").value).split(/\s+/);
  show((edge) => words.every((word) => edge.words.includes(word)));
}

function zoom(event) {
  event.preventDefault();
  const view = picture.viewBox.baseVal;
  const at = new DOMPoint(event.x, event.y).matrixTransform(picture.getScreenCTM().inverse());
  const factor = event.deltaY > 0 ? 1.15 : 1 / 1.15;
  view.x = at.x + (view.x - at.x) * factor;
  view.y = at.y + (view.y - at.y) * factor;
  view.width *= factor;
  view.height *= factor;
}

function pan(event) {
  if (!event.buttons || !pressed) return;
  dragged ||= Math.hypot(event.x - pressed.x, event.y - pressed.y) > 4;
  if (!dragged) return;
  const scale = picture.getScreenCTM().a;
  picture.viewBox.baseVal.x -= (event.x - pressed.x) / scale;
  picture.viewBox.baseVal.y -= (event.y - pressed.y) / scale;
  pressed = event;
}

let pressed = null;
let dragged = false; // the click that ends a drag selects nothing
const graph = build();
layOut(graph);
const between = new Map();
for (const edge of graph.edges) {
  const pair = JSON.stringify([edge.from.name, edge.to.name].sort());
  const earlier = edge.to.name ? (between.get(pair) ?? 0) : 0;
  between.set(pair, earlier + 1);
  drawEdge(edge, earlier);
}
graph.nodes.forEach(drawNode);
document.title = byId("heading").textContent = centre ? `Hillock: ${centre}` : "Hillock";
search();

byId("search").addEventListener("input", search);
picture.addEventListener("wheel", zoom, { passive: false });
picture.addEventListener("pointerdown", (event) => ([pressed, dragged] = [event, false]));
picture.addEventListener("pointermove", pan);
addEventListener("pointerup", () => (pressed = null));
picture.addEventListener("click", (event) => event.target === picture && !dragged && search());
