
// The list of nodes on the left: the tree as an outline, or the results of a search.
const FIRST_LEVEL_NODES = 12;

class Outline {
  /** `onSelect` is told each node that the reader moves to. */
  constructor(onSelect) {
    this.list = byId("outline");
    this.onSelect = onSelect;
    this.open = new Set([0]);
    this.top = this.selected = 0;
    this.results = null;
    byId("outline-head").append(...this.figures(say("node"), "", this.figureTitle(), say(sizeColumns[0][0])));
    this.list.addEventListener("click", (event) => this.click(event));
    this.list.addEventListener("keydown", (event) => this.press(event));
    this.openFirstLevels();
  }

  /** Whole levels are opened while they fit, so that a small tree is seen at once and the root's children always are. */
  openFirstLevels() {
    let level = childrenOf(0);
    for (; level.length && level.length < FIRST_LEVEL_NODES; level = level.flatMap(childrenOf)) {
      for (const node of level) this.open.add(node);
      this.select(0);
      if (this.list.scrollHeight > this.list.clientHeight) break;
    }
    for (const node of level) this.open.delete(node);
  }

  /** Shows the way to a node. Far down, the outline starts at an ancestor, so that the indents leave room for text. */
  reveal(node) {
    const lineage = lineageOf(node), levels = this.levels = this.list.clientWidth < 420 ? 5 : 8;
    const topAt = lineage.indexOf(this.top), depth = lineage.length - 1;
    if (topAt < 0 || topAt === depth || depth - topAt > levels) this.top = lineage[Math.max(depth - levels + 1, 0)];
    for (const id of lineage.slice(0, -1)) this.open.add(id);
  }

  select(node) {
    this.selected = node;
    if (!this.results) this.reveal(node);
    this.draw();
    const row = byId(`outline-${node}`);
    if (!row) return;
    const lastChild = byId(`outline-${childrenOf(node).at(-1)}`) ?? row, list = this.list;
    const bottom = lastChild.offsetTop + lastChild.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, bottom), node === this.top ? 0 : row.offsetTop);
  }

  draw() {
    const rows = [];
    const add = (node, level) => {
      const isOpen = this.open.has(node) && level <= this.levels;
      rows.push(this.row(node, level, childrenOf(node).length ? isOpen : null, outcome(node)));
      if (isOpen) for (const child of childrenOf(node)) add(child, level + 1);
    };
    if (this.results) for (const { node, remark } of this.results) rows.push(this.row(node, 0, null, remark?.() ?? outcome(node)));
    else add(this.top, 0);
    this.rows = rows.map((row) => Number(row.dataset.node));
    const above = !this.results && this.top > 0 && element(
      "div", { class: "above", "data-node": nodes.parent[this.top], "aria-hidden": true }, `↑ ${say("above", { node: `#${nodes.parent[this.top]}` })}`,
    );
    this.list.replaceChildren(element("div", { role: "none" }, above, rows));
    this.list.setAttribute("aria-activedescendant", this.rows.includes(this.selected) ? `outline-${this.selected}` : "");
  }

  row(node, level, isOpen, remark) {
    const group = groupAt(node), [sizeTitle, sizes] = sizeColumns[0];
    const name = [
      element("span", { class: "toggle", "aria-hidden": true }),
      element("span", {}, element("span", { class: "condition" }, shortened(conditionOf(node))), " ", remark, " ", element("small", {}, `#${node}`)),
    ];
    const titled = (title, text) => text && [element("span", { class: "spoken" }, `${title} `), text];
    return element(
      "div",
      {
        id: `outline-${node}`, role: "treeitem", "data-node": node, style: `--level:${level}`,
        "aria-level": level + 1, "aria-expanded": isOpen, "aria-selected": node === this.selected,
      },
      this.figures(name, mixBar(group), titled(this.figureTitle(), this.figure(group)), titled(say(sizeTitle), amount(sizes[node]))),
    );
  }

  figures(name, bar, figure, size) {
    const cell = (kind, content) => element("span", { class: kind }, content);
    return [cell("name", name), cell("picture", bar), ...(this.figureTitle() ? [cell("figure", figure)] : []), cell("size", size)];
  }

  figureTitle() {
    if (isRegression) return say("mean");
    return record.positive === null ? "" : say("rate", { label: classes[record.positive][0] });
  }

  figure(group) {
    if (isRegression) return group.meanText;
    return record.positive === null ? "" : percent(positiveRate(group));
  }

  click(event) {
    const row = event.target.closest("[data-node]");
    if (!row) return;
    const node = Number(row.dataset.node), closes = node === this.selected || event.target.matches(".toggle");
    if (closes && row.ariaExpanded === "true") this.open.delete(node);
    else this.open.add(node);
    this.onSelect(node);
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const node = this.selected, at = this.rows.indexOf(node), expanded = byId(`outline-${node}`)?.ariaExpanded;
    const moves = {
      ArrowDown: () => this.rows[at + 1],
      ArrowUp: () => this.rows[at - 1],
      Home: () => this.results ? this.rows[0] : 0,
      End: () => this.rows.at(-1),
      ArrowRight: () => {
        this.open.add(node);
        return expanded === "true" ? childrenOf(node)[0] : node;
      },
      ArrowLeft: () => {
        if (expanded === "true") this.open.delete(node);
        return expanded === "true" || this.results ? node : Math.max(nodes.parent[node], 0);
      },
      Enter: () => byId("panel").focus(),
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    this.onSelect(moves[event.key]() ?? node);
  }
}
