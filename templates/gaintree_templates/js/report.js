
// Starts the explorer, and joins it to the page: a node's address, and links to and from the report's sections.

/** A notebook's frame has no address of its own. The state marks an entry whose scrolling the browser restores. */
function setAddress(id, isNewEntry) {
  if (location.protocol === "about:") return;
  try {
    history[isNewEntry ? "pushState" : "replaceState"]("visited", "", `#${id}`);
  } catch {
    // Safari limits how often the address may change, as when an arrow key is held down.
  }
}

/** Without scripts, #node-N is the node's place in a section. With them it is the explorer, and that place is #audit-N. */
function linkSections() {
  for (const link of document.querySelectorAll("a[data-node]")) link.setAttribute("href", `#node-${link.dataset.node}`);
  for (const place of document.querySelectorAll('[id^="node-"]')) {
    const node = Number(place.id.slice(5)), first = place.cells?.[0];
    if (!(node < nodeCount)) continue;
    place.id = `audit-${node}`;
    if (first?.textContent === `#${node}`) first.replaceChildren(nodeLink(node, `#${node}`));
    place.querySelector("h3")?.append(" ", element("a", { class: "back", href: `#node-${node}` }, say("show")));
  }
}

function startExplorer() {
  byId("explorer").hidden = byId("keys").hidden = false;
  const box = byId("search"), panel = byId("panel");
  const show = (node) => {
    outline.select(node);
    showPanel(node);
  };
  const outline = new Outline((node) => {
    if (node === outline.selected) outline.select(node);
    else show(node);
    setAddress(`node-${node}`, false);
  });

  function find() {
    const found = box.value.trim() ? search(box.value) : null;
    outline.results = found?.slice(0, MOST_RESULTS) ?? null;
    byId("found").value = found ? foundText(found.length) : "";
    show(found?.[0]?.node ?? outline.selected);
  }

  function goTo(id, scrolls) {
    const node = Number(/^node-(\d+)$/.exec(id)?.[1]), isNode = node < nodeCount;
    if (isNode) {
      box.value = byId("found").value = "";
      outline.results = null;
      outline.open.add(node);
      show(node);
    }
    const place = isNode ? panel : byId(id);
    if (!place || !scrolls) return;
    document.querySelector(".arrived")?.classList.remove("arrived");
    place.classList.add("arrived");
    place.tabIndex = -1;
    place.focus({ preventScroll: true });
    const isBeside = isNode && panel.offsetTop === byId("finder").offsetTop;
    place.scrollIntoView({ block: isBeside ? "nearest" : "start" });
  }

  box.addEventListener("input", find);
  box.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    outline.list.focus({ preventScroll: true });
  });
  panel.addEventListener("keydown", (event) => event.key === "Escape" && outline.list.focus());
  document.addEventListener("click", (event) => {
    const id = event.target.closest("a")?.getAttribute("href")?.match(/^#(.+)/)?.[1];
    if (!id || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    setAddress(id, true);
    goTo(id, true);
  });
  addEventListener("hashchange", () => goTo(location.hash.slice(1), !history.state));

  show(0);
  goTo(location.hash.slice(1), true);
}

/** On a narrow screen, a table that would not fit is set as a block for each row, with a title beside each figure. */
function stackWideTables() {
  const tables = [...document.querySelectorAll(".scroll > table:has(> thead)")].filter((each) => !each.closest("#explorer"));
  for (const each of tables) each.classList.remove("stacked");
  const tooWide = tables.filter((each) => innerWidth <= 820 && each.offsetWidth > each.parentNode.clientWidth + 1);
  for (const each of tooWide) {
    const titles = [...each.tHead.rows[0].cells].map((title) => title.textContent);
    for (const value of each.querySelectorAll("td.number, td.text:not(.premise)")) value.dataset.title = titles[value.cellIndex] ?? "";
    each.classList.add("stacked");
  }
}

stackWideTables();
let pageWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== pageWidth) stackWideTables();
  pageWidth = innerWidth;
});

// A template of the user's own may leave the explorer out.
if (document.getElementById("explorer")) {
  loadRecord().then(() => {
    linkSections();
    if (byId("row")) startForm(byId("row"));
    startExplorer();
  });
}
