"use strict";
// Names come from the workspace, so they enter the page only as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const levels = ["projects", "folders", "files"];
const mostBoxes = 300;
const mostOuterBoxes = 24;
const mostListed = 100;
const box = { height: 40, gapAcross: 64, gapDown: 14, margin: 24, mostInColumn: 16 };

const modules = Object.fromEntries(levels.map((level) => [level, new Map(data.modules[level].map((m) => [m.id, m]))]));
for (const level of levels) {
  for (const m of modules[level].values()) Object.assign(m, { level, uses: [], usedBy: [], children: new Set(), parent: null });
  for (const from of modules[level].values()) {
    for (const dependency of from.dependencies ?? []) {
      const edge = { ...dependency, from, to: modules[level].get(dependency.on) };
      from.uses.push(edge);
      edge.to.usedBy.push(edge);
    }
  }
}
for (const file of modules.files.values()) {
  const folder = modules.folders.get(file.path.includes("/") ? file.path.slice(0, file.path.lastIndexOf("/")) : ".");
  const project = modules.projects.get(data.owners[file.path]);
  file.parent = folder;
  folder.parent ??= project;
  folder.children.add(file);
  project.children.add(folder);
}

function make(tag, attributes, ...children) {
  const isDrawn = ["g", "rect", "text", "path", "title", "marker", "svg:a"].includes(tag);
  const element = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag.replace("svg:", "")) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const addressOf = (m) => "#" + new URLSearchParams({ level: m.level, open: m.id });
const linkTo = (m) => make("a", { href: addressOf(m) }, m.name);
const marksOf = (edge) => [edge.ffi && "ffi", edge.cycle && "cycle", edge.resolution !== "complete" && "unproven"].filter(Boolean);
const factsOf = (m) => [m.languages.join(" "), m.level === "files" ? counted(m.lines, "line") : counted(m.files, "file")].join(" · ");
const weightOf = (m) => m.uses.length + m.usedBy.length;

// The address says what is shown, so that the browser's history and bookmarks work.
function place() {
  const address = new URLSearchParams(location.hash.slice(1));
  const level = levels.includes(address.get("level")) ? address.get("level") : data.level;
  return { level, opened: modules[level].get(address.get("open")) };
}

// An open project or folder shows what it holds and what that touches; an open file shows its neighbours.
function shownAt({ level, opened }) {
  const all = !opened ? [...modules[level].values()] : opened.level === "files" ? [opened] : [...opened.children];
  const inner = new Set(all.sort((a, b) => weightOf(b) - weightOf(a)).slice(0, mostBoxes));
  const touches = new Map();
  for (const edge of opened ? [...inner].flatMap((m) => [...m.uses, ...m.usedBy]) : []) {
    for (const end of [edge.from, edge.to]) if (!inner.has(end)) touches.set(end, (touches.get(end) ?? 0) + edge.uses);
  }
  const outer = [...touches.keys()].sort((a, b) => touches.get(b) - touches.get(a)).slice(0, mostOuterBoxes);
  const nodes = new Set([...inner, ...outer]);
  const edges = [...nodes].flatMap((m) => m.uses).filter((e) => nodes.has(e.to) && (inner.has(e.from) || inner.has(e.to)));
  return { inner, nodes: [...nodes], edges, hidden: all.length - inner.size + touches.size - outer.length };
}

// Users stand left of what they use. In a cycle, the order that turns the fewest uses backward decides.
function columnsOf(nodes, edges) {
  const groups = Map.groupBy(edges, (e) => e.from);
  const balance = new Map(nodes.map((m) => [m, 0]));
  for (const e of edges.filter((e) => e.cycle)) {
    balance.set(e.from, balance.get(e.from) + e.uses);
    balance.set(e.to, balance.get(e.to) - e.uses);
  }
  const isForward = (e) => !e.cycle || (balance.get(e.from) - balance.get(e.to) || e.from.id.localeCompare(e.to.id)) > 0;
  const heights = new Map();
  const heightOf = (m) => {
    if (!heights.has(m)) heights.set(m, Math.max(0, ...(groups.get(m) ?? []).filter(isForward).map((e) => 1 + heightOf(e.to))));
    return heights.get(m);
  };
  const mostColumns = Math.max(7, Math.ceil(nodes.length / 8));
  const squeeze = Math.min(1, mostColumns / (1 + Math.max(0, ...nodes.map(heightOf))));
  const layers = [...Map.groupBy(nodes, (m) => Math.floor(heightOf(m) * squeeze))].sort((a, b) => a[0] - b[0]);
  const rows = new Map();
  const pull = (m) => {
    const known = (groups.get(m) ?? []).map((e) => rows.get(e.to)).filter((row) => row !== undefined);
    return known.reduce((sum, row) => sum + row, 0) / (known.length || 1);
  };
  const columns = [];
  for (const [, layer] of layers) {
    layer.sort((a, b) => pull(a) - pull(b) || a.path.localeCompare(b.path));
    const size = Math.ceil(layer.length / Math.ceil(layer.length / box.mostInColumn));
    for (let i = 0; i < layer.length; i += size) columns.unshift(layer.slice(i, i + size));
    layer.forEach((m, i) => rows.set(m, (i % size) - size / 2));
  }
  return columns;
}

function curve(from, to) {
  const [y1, y2] = [from.y + box.height / 2, to.y + box.height / 2];
  if (from.x === to.x) {
    const x = from.x + from.width;
    const bulge = y1 < y2 ? 44 : 28;
    return `M${x},${y1} C${x + bulge},${y1} ${x + bulge},${y2} ${x},${y2}`;
  }
  const [x1, x2, shift] = from.x < to.x ? [from.x + from.width, to.x, 0] : [from.x, to.x + to.width, 10];
  // A level line across several columns would vanish behind the boxes between, so it arches over them.
  const arch = Math.abs(y1 - y2) < box.height && Math.abs(x2 - x1) > 2 * box.gapAcross ? 24 + Math.abs(x2 - x1) / 9 : 0;
  const lead = arch ? (x2 - x1) / 8 : (x2 - x1) / 2;
  return `M${x1},${y1 + shift} C${x1 + lead},${y1 + shift - arch} ${x2 - lead},${y2 + shift - arch} ${x2},${y2 + shift}`;
}

function draw({ inner, nodes, edges }, opened) {
  const labelOf = (m) => {
    const name = opened?.level === "folders" && inner.has(m) ? m.name.slice(m.name.lastIndexOf("/") + 1) : m.name;
    return name.length > 34 ? "…" + name.slice(-33) : name;
  };
  const columns = columnsOf(nodes, edges);
  const pitch = box.height + box.gapDown;
  const tallest = Math.max(1, ...columns.map((column) => column.length));
  const spots = new Map();
  let x = box.margin;
  for (const column of columns) {
    const width = 26 + Math.max(...column.map((m) => Math.max(labelOf(m).length * 7.2, factsOf(m).length * 5.8)));
    column.forEach((m, i) => spots.set(m, { x, width, y: box.margin + (i + (tallest - column.length) / 2) * pitch }));
    x += width + box.gapAcross;
  }
  const lines = edges.map((e) =>
    make("path", {
      class: ["edge", ...marksOf(e)].join(" "), d: curve(spots.get(e.from), spots.get(e.to)),
      "stroke-width": 1 + Math.log10(1 + e.uses) / 2, "marker-end": "url(#tip)",
    }, make("title", {}, `${e.from.name} → ${e.to.name}: ${counted(e.uses, "use")}`)));
  const boxes = nodes.map((m) => {
    const { x, y, width } = spots.get(m);
    const classes = ["node", m.languages[0], m.cycle && "cycle", !inner.has(m) && "outer", m === opened && "chosen"];
    return make("svg:a", { class: classes.filter(Boolean).join(" "), href: addressOf(m) },
      make("title", {}, m.path),
      make("rect", { class: "box", x, y, width, height: box.height, rx: 6 }),
      make("rect", { class: "stripe", x: x + 5, y: y + 7, width: 4, height: box.height - 14, rx: 2 }),
      make("text", { x: x + 15, y: y + 17 }, labelOf(m)),
      make("text", { class: "facts", x: x + 15, y: y + 32 }, factsOf(m)));
  });
  const highlight = (m) => {
    const near = new Set(m ? [m, ...m.uses.map((e) => e.to), ...m.usedBy.map((e) => e.from)] : nodes);
    lines.forEach((line, i) => line.classList.toggle("dim", !!m && edges[i].from !== m && edges[i].to !== m));
    boxes.forEach((element, i) => element.classList.toggle("dim", !near.has(nodes[i])));
  };
  boxes.forEach((element, i) => {
    element.addEventListener("mousemove", () => highlight(nodes[i]));
    element.addEventListener("mouseleave", () => highlight(null));
  });
  const tip = make("marker", { id: "tip", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: "userSpaceOnUse", orient: "auto" },
    make("path", { d: "M0,0 L8,4 L0,8 z", fill: "context-stroke" }));
  const drawing = document.getElementById("drawing");
  const [width, height] = [x, tallest * pitch + 2 * box.margin];
  drawing.setAttribute("viewBox", `0 0 ${width} ${height}`);
  // It shrinks to fit for as long as it stays legible, and then it scrolls.
  drawing.style.width = `clamp(${width * 0.7}px, 100%, ${width}px)`;
  drawing.replaceChildren(tip, ...lines, ...boxes);
}

function section(title, items) {
  if (items.length === 0) return [];
  const rest = items.length > mostListed ? [make("small", {}, `and ${items.length - mostListed} more`)] : [];
  return [make("h2", {}, `${title} (${items.length})`), make("ul", {}, ...items.slice(0, mostListed).map((parts) => make("li", {}, ...parts))), ...rest];
}

function describe({ level, opened }, shown) {
  const evidence = (e) => make("small", {}, [e.uses ? counted(e.uses, "use") : "declared", ...marksOf(e), e.citation].filter(Boolean).join(" · "));
  const hidden = shown.hidden ? [make("small", {}, `${shown.hidden} more, with fewer ties, are not drawn. Search finds them.`)] : [];
  if (opened) {
    return [
      make("h1", {}, opened.name), make("small", {}, factsOf(opened) + (opened.level === "projects" ? " · " + opened.path : "")), ...hidden,
      ...section("Uses", opened.uses.map((e) => [linkTo(e.to), evidence(e)])),
      ...section("Used by", opened.usedBy.map((e) => [linkTo(e.from), evidence(e)])),
      ...section("Holds", [...opened.children].map((m) => [linkTo(m)])),
    ];
  }
  const all = [...modules[level].values()];
  const cycles = [...Map.groupBy(all.filter((m) => m.cycle), (m) => m.cycle).values()];
  return [
    make("h1", {}, counted(all.length, level.slice(0, -1))), make("small", {}, "Click a box to open it."), ...hidden,
    ...section("FFI links", all.flatMap((m) => m.uses).filter((e) => e.ffi).map((e) => [linkTo(e.from), " → ", linkTo(e.to), make("small", {}, e.citation)])),
    ...section("Cycles", cycles.map((cycle) => cycle.flatMap((m, i) => (i ? [", ", linkTo(m)] : [linkTo(m)])))),
  ];
}

const search = document.getElementById("search");
const panel = document.getElementById("panel");

function matches() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  return levels.flatMap((level) => [...modules[level].values()]).filter((m) => words.every((word) => m.name.toLowerCase().includes(word)));
}

function show() {
  const now = place();
  const shown = shownAt(now);
  const trail = [];
  for (let m = now.opened; m; m = m.parent) trail.unshift(linkTo(m));
  document.getElementById("trail").replaceChildren(make("a", { href: "#level=projects" }, "Workspace"), ...trail);
  document.getElementById("levels").replaceChildren(...levels.map((level) =>
    make("a", { href: "#level=" + level, ...(level === now.level && !now.opened && { "aria-current": "page" }) }, level)));
  search.value = "";
  draw(shown, now.opened);
  panel.replaceChildren(...describe(now, shown));
}

search.addEventListener("input", () => {
  if (!search.value) return show();
  const found = matches().map((m) => [linkTo(m), make("small", {}, `${m.level.slice(0, -1)} · ${factsOf(m)}`)]);
  panel.replaceChildren(...(found.length ? section("Found", found) : [make("h2", {}, "Nothing found")]));
});
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && search.value) panel.querySelector("a")?.click();
});
addEventListener("hashchange", show);
show();
