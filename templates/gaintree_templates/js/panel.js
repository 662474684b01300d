
// The selected node: its path, its rows, the verdict, its whole gain table and its branches.

const cell = (kind, ...content) => element("td", { class: kind }, content);

function table(kind, titles, rows) {
  const head = titles.map(([title, style]) => element("th", { class: style, scope: "col" }, title));
  return element("table", { class: kind }, element("thead", {}, element("tr", {}, head)), element("tbody", {}, rows));
}

function mixCell(group) {
  if (isRegression) return cell("mixed", mixBar(group), group.meanText);
  return cell("mixed", mixBar(group), classList(group.counts, 3, amount));
}

const mixTitle = () => [say(isRegression ? "mean" : "classes"), "mixed"];

function branchTable(node) {
  const sizeTitles = sizeColumns.map(([title]) => [say(title), "number"]);
  const rows = childrenOf(node).map((child) => element(
    "tr", {},
    cell("branch", nodeLink(child, conditionOf(child)), " ", outcome(child)),
    sizeColumns.map(([, sizes]) => cell("number", amount(sizes[child]))),
    mixCell(groupAt(child)),
    cell("number", texts[nodes.impurity[child]]),
  ));
  return table("children", [[say("branch"), null], ...sizeTitles, mixTitle(), [say("impurity"), "number"]], rows);
}

/** The branches that a candidate would have, over the rows whose value is known. */
function candidateBranches(branches) {
  const rows = branches.map(([text, weight, ...numbers]) => {
    const group = groupOf(weight, numbers);
    return element("tr", {}, cell("branch", texts[text]), cell("number", amount(group.weight)), mixCell(group));
  });
  return table("would-be", [[say("branch"), null], [say("known_rows"), "number"], mixTitle()], rows);
}

function gainTable([layout, candidates]) {
  const columns = record.layouts[layout], styles = { number: "number", graphic: "score" };
  const rows = candidates.map(([, style, branches, name, ...figures]) => {
    const button = element("button", { type: "button", "aria-expanded": false }, texts[name]);
    const cells = figures.map((figure, at) => columns[at + 1][2] === "graphic"
      ? cell("score", element("i", { style: `width:${figure}%` }))
      : cell("number", texts[figure]));
    const row = element("tr", { class: `candidate ${style}` }, cell(null, button), cells);
    row.addEventListener("click", () => {
      const wasOpen = button.ariaExpanded === "true";
      button.ariaExpanded = !wasOpen;
      if (wasOpen) row.nextElementSibling.remove();
      else row.after(element("tr", {}, element("td", { colspan: columns.length }, candidateBranches(branches))));
    });
    return row;
  });
  return table("candidates", columns.map(([, title, kind]) => [title, styles[kind] ?? null]), rows);
}

function facts(node) {
  const fact = (title, value) => element("div", {}, element("dt", {}, title), element("dd", {}, value));
  const group = groupAt(node), hasRate = !isRegression && record.positive !== null;
  return [
    element(
      "dl", {},
      sizeColumns.map(([title, sizes]) => fact(say(title), amount(sizes[node]))),
      hasRate && fact(say("rate", { label: classes[record.positive][0] }), percent(positiveRate(group))),
      isRegression && fact(say("mean_of", { target: record.target }), group.meanText),
      (!isRegression || nodes.outputs) && fact(say("predicts"), predictionAt(node)),
      fact(say("impurity"), texts[nodes.impurity[node]]),
    ),
    !isRegression && element(
      "p", { class: "mixed" }, mixBar(group), record.weighted && `${say("classes")} `, classList(group.counts, 30, amount),
    ),
  ];
}

function showPanel(node) {
  const audit = record.audits[node], parent = nodes.parent[node], hasBranches = childrenOf(node).length > 0;
  const title = isLeaf(node) ? say("leaf") : say("split", { attribute: attributeOf(node).name });
  const scored = new Set(audit?.[1].map(([attribute]) => attribute)), excluded = attributes.filter((_, at) => audit && !scored.has(at));
  const note = (...content) => element("p", { class: "note" }, content);
  const content = element(
    "div", {},
    element(
      "div", { class: "title" },
      element("h3", {}, element("span", { class: "id" }, `#${node}`), " ", title),
      parent >= 0 && nodeLink(parent, `↑ ${say("parent", { node: `#${parent}` })}`),
    ),
    node ? pathInWords(node) : element("p", { class: "path" }, say("root")),
    facts(node),
    element("p", { class: "verdict" }, phrase(audit?.[3] ?? record.stopReasons[nodes.stop[node]] ?? [])),
    audit && [
      isLeaf(node) && element("h4", {}, say("unused_candidates")),
      element("div", { class: "scroll" }, gainTable(audit)),
      note(say("would_divide")),
    ],
    hasBranches && element("div", { class: "scroll" }, branchTable(node)),
    audit?.[2].map((spans) => note(phrase(spans))),
    excluded.length > 0 && note(say("not_candidates", { value: excluded.map(({ name }) => name).join(say("comma")) })),
    !isLeaf(node) && !(audit && hasBranches) && note(say("not_in_file"), " ", element("code", {}, `gaintree audit --node ${node}`)),
    byId(`audit-${node}`) && element("p", { class: "further" }, element("a", { href: `#audit-${node}` }, `${say("details")} ↓`)),
  );
  byId("panel").replaceChildren(content);
  byId("panel").scrollTop = 0;
}
