// The row form. It follows the rules of gaintree.learn.loops.routing, and is tested against `predict`.
"use strict";

const MISSING = null;

/** Where the parts of a row end, with their weights, and every node that they pass. */
function descend(tree, values) {
  const ends = [], passed = new Set(), waiting = [[0, 1]];
  while (waiting.length) {
    const [node, weight] = waiting.pop(), first = tree.first[node], value = values.get(tree.attribute[node]);
    passed.add(node);
    if (value === MISSING) {
      for (let child = first + tree.children[node] - 1; child >= first; child--) {
        if (tree.share[child] > 0) waiting.push([child, weight * tree.share[child]]);
      }
      continue;
    }
    const branch = tree.attribute[node] < 0 ? -1 : branchFor(tree, node, value);
    if (branch < 0) ends.push([node, weight]);
    else waiting.push([first + branch, weight]);
  }
  return { ends, passed };
}

/** -1 for an empty branch or an unseen category. */
function branchFor(tree, node, value) {
  if (tree.threshold[node] !== null) return value > tree.threshold[node] ? 1 : 0;
  for (let at = tree.routeStart[node]; at < tree.routeStart[node + 1]; at++) {
    if (tree.routeCode[at] === value) return tree.routeChild[at];
  }
  return -1;
}

function probabilitiesOf(tree, ends) {
  const sums = tree.classes.map(() => 0);
  for (const [node, weight] of ends) {
    for (let at = tree.classStart[node]; at < tree.classStart[node + 1]; at++) {
      sums[tree.classCode[at]] += weight * tree.classShare[at];
    }
  }
  return sums;
}

/** A duration, written as h:mm or h:mm:ss. */
function secondsOf(text) {
  const [hours, minutes, seconds = 0] = text.replace("-", "").split(":").map(Number);
  return (text.startsWith("-") ? -1 : 1) * (3600 * hours + 60 * minutes + seconds);
}

function valueOf(field) {
  if (field.value === "" || field.validity.patternMismatch) return MISSING;
  if (field.type === "text") return secondsOf(field.value);
  const perUnit = { date: 86400000, "datetime-local": 1000, time: 1000 }[field.type];
  return perUnit ? field.valueAsNumber / perUnit : Number(field.value);
}

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

/** `light` is given the nodes on the row's path. */
function startForm(tree, light) {
  const form = document.getElementById("row"), panel = document.getElementById("try");
  function answer() {
    const values = new Map([...form.elements].map((field) => [Number(field.name), valueOf(field)]));
    const { ends, passed } = descend(tree, values), shares = probabilitiesOf(tree, ends);
    const best = Math.max(...shares);
    const winner = shares.findIndex((share) => share >= best * (1 - tree.tie));
    document.getElementById("prediction").textContent = tree.classes[winner];

    const likeliest = [...shares.keys()].filter((at) => shares[at] > 0).sort((a, b) => shares[b] - shares[a]);
    document.getElementById("probabilities").replaceChildren(...likeliest.slice(0, 5).map((at) => element(
      "span", `${tree.classes[at]} ${Number((100 * shares[at]).toFixed(1))}%`,
      { className: "class", style: `border-left-color:${tree.colours[at]}` },
    )));
    document.getElementById("ends").replaceChildren(...(ends.length > 4 ? [] : ends).map(([node]) => element(
      "a", `#${node} `, document.getElementById(`node-${node}`) ? { href: `#node-${node}` } : {},
    )));
    const blank = [...values.values()].every((value) => value === MISSING);
    light(panel.open && !blank ? passed : new Set());
  }
  form.addEventListener("input", answer);
  form.addEventListener("submit", (event) => event.preventDefault());
  panel.addEventListener("toggle", answer);
  panel.hidden = false;
}
