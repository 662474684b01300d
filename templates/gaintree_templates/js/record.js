// The record that gaintree.reporting.explorer wrote, and the small pieces that every part of the explorer draws.
"use strict";

const byId = (id) => document.getElementById(id);
let record, nodes, texts, attributes, classes, nodeCount, isRegression;
/** A title and a list of sizes for each way to count a node. A weight is never called rows. */
let sizeColumns;
/** The lowest and the highest mean of any node. */
let meanRange;

async function loadRecord() {
  const packed = atob(byId("tree-data").textContent), bytes = new Uint8Array(packed.length).map((_, at) => packed.charCodeAt(at));
  record = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  ({ nodes, texts, attributes, classes } = record);
  nodeCount = nodes.parent.length;
  isRegression = !classes.length;
  sizeColumns = record.weighted ? [["rows", nodes.realRows], ["weight", nodes.weight]].filter(([, sizes]) => sizes) : [["rows", nodes.weight]];
  meanRange = (nodes.mean ?? []).reduce(([low, high], mean) => [Math.min(low, mean), Math.max(high, mean)], [Infinity, -Infinity]);
}

const isLeaf = (node) => nodes.attribute[node] < 0;
const attributeOf = (node) => attributes[nodes.attribute[node]];
const conditionOf = (node) => node ? texts[nodes.condition[node]] : say("root");

/** Empty for a leaf, and for a split whose children did not fit in the file. */
function childrenOf(node) {
  const first = nodes.first[node];
  return first < nodeCount ? Array.from({ length: nodes.children[node] }, (_, at) => first + at) : [];
}

/** The nodes from the root down to this one. */
function lineageOf(node) {
  const ids = [];
  for (let id = node; id >= 0; id = nodes.parent[id]) ids.push(id);
  return ids.reverse();
}

const say = (key, fields = {}) => record.messages[key].replace(/\{(\w+)\}/g, (_, name) => fields[name]);

/** Text children become text nodes, so nothing from a table is ever read as HTML. */
function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) if (value !== null) made.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

const nodeLink = (node, ...content) => element("a", { href: `#node-${node}` }, content);

function phrase(spans) {
  return spans.map((span) => {
    const text = texts[span], role = record.roles[span];
    if (role === "node") return nodeLink(text.slice(1), text);
    return role ? element(role === "code" ? "code" : "b", {}, text) : text;
  });
}

// Numbers are printed as gaintree.wording.formatting prints them. Python rounds the exact value, half to even.
const numberFormats = [];
function rounded(value, places) {
  numberFormats[places] ??= new Intl.NumberFormat("en-US", { maximumFractionDigits: places, roundingMode: "halfEven" });
  return numberFormats[places].format(value.toFixed(100));
}

const amount = (value) => value > 0 && value < 0.01 ? String(Number(value.toPrecision(2))) : rounded(value, 2);

function percent(share) {
  const text = rounded(100 * share, 1);
  if (text === "0" && share > 1e-12) return "<0.1%";
  return text === "100" && share < 1 - 1e-12 ? ">99.9%" : `${text}%`;
}

/** Some rows: their `weight`, and their `mean` or their `counts`, as pairs of a class and its weight. */
function groupOf(weight, numbers) {
  if (isRegression) return { weight, mean: numbers[0], meanText: texts[numbers[1]] };
  const counts = [];
  for (let at = 0; at < numbers.length; at += 2) counts.push([numbers[at], numbers[at + 1]]);
  return { weight, counts };
}

function groupAt(node) {
  if (isRegression) return groupOf(nodes.weight[node], [nodes.mean[node], nodes.meanText[node]]);
  return groupOf(nodes.mix[node].reduce((sum, count, at) => at % 2 ? sum + count : sum, 0), nodes.mix[node]);
}

const positiveRate = (group) => (group.counts.find(([label]) => label === record.positive)?.[1] ?? 0) / (group.weight || 1);

/** The classes side by side, or where the mean lies between the tree's lowest and highest. */
function mixBar(group) {
  const [low, high] = meanRange;
  const parts = isRegression
    ? [element("i", { style: `width:${4 + (96 * Math.max(group.mean - low, 0)) / (high - low || 1)}%` })]
    : group.counts.map(([label, count]) => element("i", { style: `width:${(100 * count) / group.weight}%;background:${classes[label][1]}` }));
  return element("span", { class: "mix", "aria-hidden": true }, parts);
}

const className = (label, ...more) => element("span", { class: "class", style: `border-left-color:${classes[label][1]}` }, classes[label][0], more);

/** The `most` largest of some pairs of a class and a number, with each number as `format` prints it. */
function classList(pairs, most, format) {
  const shown = pairs.length > most ? [...pairs].sort((a, b) => b[1] - a[1]).slice(0, most) : pairs;
  const items = shown.map(([label, value]) => [className(label, " ", element("b", {}, format(value))), " "]);
  return element("span", { class: "class-list" }, items, pairs.length > most && say("more_classes", { count: pairs.length - most }));
}

const predictionAt = (node) => isRegression ? texts[nodes.predictionText[node]] : className(nodes.label[node]);

/** Long names, such as a survey's questions, tend to differ at their ends. The panel has them whole. */
function shortened(text) {
  const letters = [...text];
  return letters.length > 64 ? `${letters.slice(0, 18).join("")}…${letters.slice(-40).join("")}` : text;
}

/** What happens at a node: its prediction, or the attribute that it asks for. */
function outcome(node) {
  if (isLeaf(node)) return element("span", { class: "outcome leaf" }, "→ ", predictionAt(node));
  return element("span", { class: "outcome" }, say("splits_on", { attribute: shortened(attributeOf(node).name) }));
}

/** The way to a node in words, with one condition for each attribute. `isMissing` tells the splits that a row had no value for. */
function pathInWords(node, isMissing = () => false) {
  const steps = new Map();
  for (const id of lineageOf(node).slice(1)) steps.set(nodes.attribute[nodes.parent[id]], id);
  const links = [...steps].map(([attribute, id]) => {
    const condition = texts[nodes.merged[id]], name = attributes[attribute].name;
    return nodeLink(id, isMissing(attribute) ? [element("i", {}, say("is_missing", { attribute: name })), ` → ${condition}`] : condition);
  });
  return element("p", { class: "path" }, links.map((link, at) => [at > 0 && say("and"), link]));
}
