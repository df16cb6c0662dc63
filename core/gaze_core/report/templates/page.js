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
  button.setAttribute("aria-label", `Sort by ${header.textContent}`);
  header.append(button);
  header.addEventListener("click", () => sortBy(header));
}

// Pointing at a panel, in a plan or in the table, lights it in both.
document.addEventListener("mouseover", (event) => {
  const number = event.target.closest("[data-panel]")?.dataset.panel;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  for (const same of document.querySelectorAll(`[data-panel="${number}"]`)) same.classList.add("lit");
});
