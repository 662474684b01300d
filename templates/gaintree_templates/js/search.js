
// Search, over the record and not over what is on the screen.
const MOST_RESULTS = 200;

const searchKey = (text) => text.normalize("NFKC").toLowerCase().replaceAll("≤", "<=").replace(/\s+/g, " ").trim();

/** How well a text matches: 0 with whole words, 1 inside a word, and Infinity not at all. */
function matcher(query) {
  const escaped = query.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"), known = new Map();
  const whole = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "u");
  return (text) => {
    if (!known.has(text)) {
      const key = searchKey(text);
      known.set(text, whole.test(key) ? 0 : key.includes(query) ? 1 : Infinity);
    }
    return known.get(text);
  };
}

/** The nodes that match, the best matches first and then the largest. Each has a `node`, and perhaps a `remark` that says why. */
function search(typed) {
  const query = searchKey(typed), id = Number(/^#? ?(\d+)$/.exec(query)?.[1]);
  const byNumber = id < nodeCount ? [{ node: id }] : [];
  if (byNumber.length && query.startsWith("#")) return byNumber;
  const match = matcher(query), all = [...nodes.parent.keys()].filter((node) => node !== id);
  const best = (found) => found.filter(({ rank }) => rank < Infinity).sort((a, b) => a.rank - b.rank || nodes.weight[b.node] - nodes.weight[a.node]);

  const shown = best(all.map((node) => {
    const own = isLeaf(node) ? classes[nodes.label?.[node]]?.[0] ?? "" : attributeOf(node).name;
    return { node, rank: Math.min(match(own), match(texts[nodes.condition[node]]) + 0.5) };
  }));
  if (shown.length) return [...byNumber, ...shown];

  // An attribute that never won, a category of one, or a class that no leaf predicts.
  const hidden = best(all.map((node) => {
    for (const [attribute, , branches] of record.audits[node]?.[1] ?? []) {
      const name = attributes[attribute].name, categories = branches.map(([text]) => match(texts[text]));
      const rank = categories.reduce((a, b) => Math.min(a, b), match(name));
      if (rank < Infinity) return { node, rank, remark: () => element("span", { class: "outcome" }, say("as_candidate", { attribute: name })) };
    }
    const held = groupAt(node).counts?.find(([label]) => match(classes[label][0]) < Infinity);
    return { node, rank: held ? 1 : Infinity, remark: () => classList([held], 1, amount) };
  }));
  return [...byNumber, ...hidden];
}

function foundText(count) {
  if (count > MOST_RESULTS) return say("found_more", { shown: MOST_RESULTS, count: amount(count) });
  return say(["not_found", "found_one"][count] ?? "found", { count });
}
