// The tree on the page: pan, zoom, search, and the way from a box to its audit and back.
const canvas = document.getElementById("canvas"), picture = canvas.querySelector("svg");
const boxes = [...picture.querySelectorAll(".node[data-node]")];
const idsOf = (part) => (part.dataset.nodes ?? part.dataset.node).split(" ").map(Number);
const boxOf = new Map(boxes.flatMap((box) => idsOf(box).map((id) => [id, box])));
const natural = { width: (picture.viewBox.baseVal.width * 4) / 3, height: (picture.viewBox.baseVal.height * 4) / 3 };
const widthToFit = () => canvas.clientWidth - 32;

/** Resize the picture, keeping still the point under (x, y), by default the canvas's middle. */
function zoomTo(width, x, y) {
  const frame = canvas.getBoundingClientRect(), before = picture.getBoundingClientRect();
  x ??= frame.left + frame.width / 2;
  y ??= frame.top + frame.height / 2;
  picture.style.width = `${Math.min(Math.max(width, natural.width / 40), natural.width * 4)}px`;
  const after = picture.getBoundingClientRect(), factor = after.width / before.width;
  canvas.scrollBy(after.left + (x - before.left) * factor - x, after.top + (y - before.top) * factor - y);
}

const zoomBy = (factor, x, y) => zoomTo(picture.getBoundingClientRect().width * factor, x, y);

function centre(box) {
  const frame = canvas.getBoundingClientRect(), place = box.getBoundingClientRect();
  canvas.scrollBy(
    place.left + place.width / 2 - frame.left - frame.width / 2,
    place.top + place.height / 2 - frame.top - frame.height / 2,
  );
}

function point(box) {
  for (const each of boxes) each.classList.toggle("here", each === box);
  if (box) centre(box);
}

/** As following a link would; a notebook's frame has no address of its own to follow it in. */
function goTo(id) {
  if (location.protocol !== "about:") location.hash = id;
  document.getElementById(id)?.scrollIntoView();
}

function startPanAndZoom() {
  let travelled = 0;
  canvas.addEventListener("pointerdown", () => { travelled = 0; });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    travelled += Math.abs(event.movementX) + Math.abs(event.movementY);
    canvas.scrollBy(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("click", (event) => {
    const box = event.target.closest(".node[data-node]");
    if (box && travelled < 5) goTo(`node-${box.dataset.node}`);
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 150), event.clientX, event.clientY);
  }, { passive: false });
  document.getElementById("zoom-in").onclick = () => zoomBy(1.3);
  document.getElementById("zoom-out").onclick = () => zoomBy(1 / 1.3);
  document.getElementById("fit").onclick = () => zoomTo(
    Math.min(natural.width, widthToFit(), (innerHeight * 0.72 * natural.width) / natural.height),
  );
  // In a frame or a hidden tab, the canvas gets its size only after the script has run.
  new ResizeObserver((_, observer) => {
    if (!innerHeight || widthToFit() <= 0) return;
    observer.disconnect();
    zoomTo(Math.min(natural.width, Math.max(widthToFit(), natural.width * 0.85)));
    centre(boxOf.get(0));
  }).observe(canvas);
}

function startSearch() {
  const search = document.getElementById("search"), found = document.getElementById("found");
  const wordsOf = (box) => [...box.querySelectorAll("text")].map((text) => text.textContent).join(" ");
  let matches = [], at = 0;
  function show() {
    found.value = matches.length ? `${at + 1} / ${matches.length}` : search.value ? found.dataset.none : "";
    point(matches[at]);
  }
  search.addEventListener("input", () => {
    const query = search.value.trim().toLowerCase(), byId = /^#\d+$/.test(query);
    const fits = (box) => byId ? idsOf(box).includes(Number(query.slice(1))) : wordsOf(box).toLowerCase().includes(query);
    matches = query ? boxes.filter(fits) : [];
    at = 0;
    for (const box of boxes) box.classList.toggle("match", matches.includes(box));
    canvas.classList.toggle("searching", query !== "");
    show();
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !matches.length) return;
    at = (at + 1) % matches.length;
    show();
  });
}

function startLinks() {
  for (const [id, box] of boxOf) {
    const place = document.getElementById(`node-${id}`);
    if (!place) continue;
    const back = element("a", place.cells ? `#${id}` : canvas.dataset.back, { href: "#tools", title: canvas.dataset.back });
    back.addEventListener("click", () => point(box));
    if (place.cells) place.cells[0].replaceChildren(back);
    else place.querySelector("h3").append(Object.assign(back, { className: "back" }));
  }
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link) return;
    event.preventDefault();
    goTo(link.getAttribute("href").slice(1));
  });
}

function lightPath(passed) {
  for (const part of picture.querySelectorAll("[data-node]")) {
    part.classList.toggle("lit", idsOf(part).some((id) => passed.has(id)));
  }
  const deepest = boxOf.get([...passed].filter((id) => boxOf.has(id)).pop());
  if (deepest) centre(deepest);
}

document.getElementById("tools").hidden = document.getElementById("hint").hidden = false;
canvas.classList.add("live");
startPanAndZoom();
startSearch();
startLinks();
const treeData = document.getElementById("tree-data");
if (treeData) startForm(JSON.parse(treeData.textContent), lightPath);
