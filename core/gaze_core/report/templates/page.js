"use strict";

const collator = new Intl.Collator("en", { numeric: true });

function compare(a, b) {
  if (a.classList.contains("n")) return Number(a.dataset.value ?? -1) - Number(b.dataset.value ?? -1);
  return collator.compare(a.textContent, b.textContent);
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const column = header.cellIndex;
  body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
}

for (const header of document.querySelectorAll("table.sortable th")) {
  const button = document.createElement("button");
  button.title = "Sort by this";
  button.append(...header.childNodes);
  header.append(button);
  header.addEventListener("click", () => sortBy(header));
}

// Pointing at a panel, in a plan or in the table, lights it in both.
document.addEventListener("mouseover", (event) => {
  const number = event.target.closest("[data-panel]")?.dataset.panel;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  for (const same of document.querySelectorAll(`[data-panel="${number}"]`)) same.classList.add("lit");
});

// On a phone each row is a card, and each cell carries its column's heading.
for (const table of document.querySelectorAll("table.cards")) {
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent.trim());
  for (const cell of table.querySelectorAll("tbody td")) cell.dataset.label = headings[cell.cellIndex];
  table.classList.add("labelled");
}

// A drawing that pans is named above itself, and can also be seen whole.
for (const pan of document.querySelectorAll(".pan:has(> .drawing)")) {
  const bar = Object.assign(document.createElement("p"), { className: "zoom" });
  const button = Object.assign(document.createElement("button"), { textContent: "See it whole" });
  button.addEventListener("click", () => {
    button.textContent = pan.classList.toggle("whole") ? "Zoom in" : "See it whole";
  });
  bar.append(pan.getAttribute("aria-label"), button);
  pan.before(bar);
}
for (const pan of document.querySelectorAll(".pan.centred")) {
  pan.scrollLeft = (pan.scrollWidth - pan.clientWidth) / 2;
}

// Firefox scrolls to the wrong place for a link inside a drawing, so the script does it.
function centre(link) {
  const box = link.getBoundingClientRect();
  link.closest(".pan").scrollBy(box.left + box.width / 2 - innerWidth / 2, 0);
  if (box.top < innerHeight / 4 || box.bottom > innerHeight * 0.75) scrollBy(0, box.top - innerHeight / 2);
}
document.addEventListener("focusin", ({ target }) => {
  requestAnimationFrame(() => target.matches(".drawing a:focus-visible") && centre(target));
});
document.addEventListener("click", (event) => {
  const address = event.target.closest("a[href^='#']")?.getAttribute("href");
  const target = address && document.getElementById(address.slice(1));
  if (!target?.closest(".drawing") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  location.hash = address;
  centre(target);
});

// The browser's own dialog closes on Esc, and gives the focus back.
const enlarged = document.querySelector("dialog");
for (const button of document.querySelectorAll("button.enlarge")) {
  button.addEventListener("click", () => {
    const picture = button.querySelector("img");
    const caption = Object.assign(document.createElement("figcaption"), { textContent: picture.alt });
    enlarged.querySelector("figure").replaceChildren(picture.cloneNode(), caption);
    enlarged.showModal();
  });
}
enlarged?.addEventListener("click", () => enlarged.close());
