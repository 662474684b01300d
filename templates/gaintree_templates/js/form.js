// The row form. It follows the rules of gaintree.learn.loops.routing, and is tested against `predict`.
"use strict";

const MISSING = null, UNSEEN = -2, MOST_PATHS = 3;
const EXAMPLES = { number: "1234.5", date: "2024-01-31", datetime: "2024-01-31 08:15", time: "08:15", duration: "1:30:00" };

/** The nodes where the parts of a row end, each with its weight. */
function descend(values) {
  const ends = [], waiting = [[0, 1]];
  while (waiting.length) {
    const [node, weight] = waiting.pop(), value = values.get(nodes.attribute[node]);
    if (value === MISSING) {
      for (const child of childrenOf(node).reverse()) if (nodes.share[child] > 0) waiting.push([child, weight * nodes.share[child]]);
      continue;
    }
    const branch = isLeaf(node) ? -1 : branchFor(node, value);
    if (branch < 0) ends.push([node, weight]);
    else waiting.push([nodes.first[node] + branch, weight]);
  }
  return ends;
}

/** -1 for an empty branch or an unseen category. */
function branchFor(node, value) {
  if (nodes.threshold[node] !== null) return value > nodes.threshold[node] ? 1 : 0;
  if (value === UNSEEN) return nodes.unseenChild?.[node] ?? -1;
  for (let at = nodes.routeStart[node]; at < nodes.routeStart[node + 1]; at++) {
    if (nodes.routeCode[at] === value) return nodes.routeChild[at];
  }
  return -1;
}

/** The predicted number; or the class that is cheapest to predict, and the probability of each. */
function predictionFor(ends) {
  if (isRegression) {
    const mean = ends.reduce((sum, [node, weight]) => sum + weight * (nodes.outputs?.[node][0] ?? nodes.mean[node]), 0);
    const places = Math.min(Math.max(2 - Math.floor(Math.log10(record.spread)), 0), 20);
    return { value: ends.length === 1 ? predictionAt(ends[0][0]) : rounded(mean, places) };
  }
  const shares = classes.map(() => 0);
  for (const [node, weight] of ends) {
    const group = groupAt(node);
    const own = nodes.outputs?.[node].entries() ?? group.counts.map(([label, count]) => [label, count / group.weight]);
    for (const [label, share] of own) shares[label] += weight * share;
  }
  const atCost = shares.map((share, label) => share * (record.costs[label] ?? 1)), best = Math.max(...atCost);
  const label = ends.length === 1 ? nodes.label[ends[0][0]] : atCost.findIndex((each) => each >= best * (1 - record.tie));
  return { value: className(label), shares: [...shares.entries()].filter(([, share]) => share > 0) };
}

// Each reader gives NaN for text that is not plainly a value of its kind. Nothing is guessed.
function readNumber(text, { decimalMark, unit }) {
  const digits = unit ? text.replace(unit.normalize("NFKC"), "").trim() : text, mark = `[${decimalMark}]`;
  const isNumber = new RegExp(`^[+-]?(\\d+${mark}?\\d*|${mark}\\d+)(e[+-]?\\d+)?$`, "i").test(digits);
  return isNumber ? Number(digits.replace(decimalMark, ".")) : NaN;
}

function readDuration(text) {
  const [, minus, hours, minutes, seconds = 0] = /^(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/.exec(text) ?? [];
  return (minus ? -1 : 1) * (3600 * hours + 60 * minutes + Number(seconds));
}

function readTime(text) {
  const seconds = readDuration(text);
  return seconds >= 0 && seconds < 86400 ? seconds : NaN;
}

function readDatetime(text) {
  const [, year, month, day, time = "0:00"] = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](.+))?$/.exec(text) ?? [];
  const midnight = new Date(0);
  midnight.setUTCFullYear(year, month - 1, day);
  const exists = midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === Number(day);
  return exists ? midnight / 1000 + readTime(time) : NaN;
}

const READERS = {
  category: Number, number: readNumber, duration: readDuration, time: readTime, datetime: readDatetime,
  date: (text) => readDatetime(text) / 86400,
};

function valueOf(field) {
  const column = attributes[field.name], text = field.value.normalize("NFKC").replaceAll("−", "-").trim();
  if (!text) return MISSING;
  const value = READERS[column.kind](text, column);
  return column.kind === "number" && column.missing.includes(value) ? MISSING : value;
}

const exampleFor = (column) => EXAMPLES[column.kind].replace(".", column.decimalMark);

function fieldFor(at) {
  const column = attributes[at], id = `field-${at}`;
  const options = [["", ""], ...column.categories.entries(), [UNSEEN, say("unseen")]];
  const field = column.kind === "category"
    ? element("select", { id, name: at }, options.map(([value, text]) => element("option", { value }, text)))
    : element("input", { id, name: at, "aria-describedby": `fault-${at}`, placeholder: column.kind === "number" ? null : exampleFor(column) });
  const label = element("label", { for: id }, column.name, column.unit && ` (${column.unit})`);
  return element("div", {}, label, field, element("small", { id: `fault-${at}` }));
}

function pathOfPart([node, weight], values, isWhole) {
  const column = attributeOf(node);
  return element(
    "div", { class: "part" },
    element("h4", {}, isWhole ? say("whole_row") : say("part_of_row", { share: percent(weight) })),
    pathInWords(node, (attribute) => values.get(attribute) === MISSING),
    column && element("p", {}, say("no_branch", {
      attribute: column.name, value: column.categories[values.get(nodes.attribute[node])] ?? say("unseen"),
    })),
    element("p", { class: "end" }, nodeLink(node, say("ends_at", { node: `#${node}` })), " → ", predictionAt(node)),
  );
}

function answer(form) {
  const values = new Map(), result = byId("result"), paths = byId("paths");
  let mistyped = null;
  for (const field of form.elements) {
    const column = attributes[field.name], value = valueOf(field), isBad = value !== MISSING && !Number.isFinite(value);
    values.set(Number(field.name), value);
    field.ariaInvalid = isBad;
    byId(`fault-${field.name}`).textContent = isBad ? say(`bad_${column.kind}`, { example: exampleFor(column) }) : "";
    if (isBad) mistyped ??= column;
  }
  if (mistyped) {
    result.replaceChildren(say("no_answer", { attribute: mistyped.name }));
    paths.replaceChildren();
    return;
  }
  const ends = descend(values), { value, shares } = predictionFor(ends);
  const asking = lineageOf(ends[0][0]).find((node) => values.get(nodes.attribute[node]) === MISSING);
  result.replaceChildren(element(
    "div", {},
    element("p", { class: "headline" }, `${record.target}: `, element("b", { id: "prediction" }, value)),
    shares && classList(shares, 5, percent),
    asking !== undefined && element("p", { class: "note" }, say("asks_for", { attribute: attributeOf(asking).name })),
  ));
  // In the order of `apply`, so that the first path ends at the leaf that it gives.
  ends.sort(([a, ofA], [b, ofB]) => Math.round(ofB * 1e12) - Math.round(ofA * 1e12) || a - b);
  const rest = ends.slice(MOST_PATHS), share = percent(rest.reduce((sum, [, weight]) => sum + weight, 0));
  const isBlank = [...values.values()].every((each) => each === MISSING);
  paths.replaceChildren(isBlank ? "" : element(
    "div", {},
    ends.slice(0, MOST_PATHS).map((end) => pathOfPart(end, values, ends.length === 1)),
    rest.length > 0 && element("p", { class: "note" }, say("more_parts", { count: amount(rest.length), share })),
  ));
}

/** The fields are in the order in which the tree first asks for them. */
function startForm(form) {
  form.append(...[...new Set(nodes.attribute)].filter((at) => at >= 0).map(fieldFor));
  form.addEventListener("input", () => answer(form));
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("try").addEventListener("toggle", () => answer(form));
  byId("try").hidden = false;
}
