// Firefox has no margin boxes for a page's title and number, and does not tell how many pages it
// makes. So there the script breaks the pages itself, and lays a heading over each.

// What fits between the margins and under the heading, on Letter as well as on A4.
const PAGE_PX = (240 / 25.4) * 96;

// The boxes that a page may begin with.
function* blocksOf(parent) {
  for (const child of parent.children) {
    const style = getComputedStyle(child);
    const box = child.getBoundingClientRect();
    if (!box.height || ["absolute", "fixed"].includes(style.position)) continue;
    const flows = child.matches("section, div, table, tbody") && style.breakInside === "auto";
    const isPlain = /^(block|table)/.test(style.display) && style.columnCount === "auto";
    const parts = (flows && isPlain) || (box.height > PAGE_PX && !child.matches("tr, figure, p"));
    const leads = style.breakAfter === "avoid" || child.matches("h2, h3, thead");
    if (style.breakBefore === "page") yield { node: child, box: new DOMRect(0, box.top), forced: true, leads: true };
    if (parts && child.children.length) yield* blocksOf(child);
    else yield { node: child, box, leads };
  }
}

function pageStarts(main) {
  const blocks = [...blocksOf(main)];
  const starts = [];
  let top = blocks[0].box.top;
  blocks.forEach((block, index) => {
    if (!block.forced && block.box.bottom - top <= PAGE_PX) return;
    const isTied = (at) => blocks[at - 1].leads || blocks[at - 1].box.bottom > blocks[at].box.top + 1;
    while (!block.forced && index && isTied(index)) index -= 1;
    const { node, box } = blocks[index];
    const repeated = node.matches("tr") ? (node.closest("table").tHead?.offsetHeight ?? 0) : 0;
    if (box.top - repeated <= top) return;
    starts.push(node.matches("thead") ? node.parentElement : node);
    top = box.top - repeated;
  });
  return starts;
}

// Measures under the rules for paper, since the event comes while those for the screen hold.
function asPrinted(measure) {
  const media = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]).flatMap((rule) => rule.media ?? []);
  const saved = media.map((each) => each.mediaText);
  const scrolled = [scrollX, scrollY];
  for (const each of media) each.mediaText = each.mediaText.includes("print") ? "all" : "not all";
  const measured = measure();
  media.forEach((each, index) => (each.mediaText = saved[index]));
  scrollTo(...scrolled);
  return measured;
}

function numberPages() {
  document.querySelector(".folios")?.remove();
  for (const node of document.querySelectorAll(".turn")) node.classList.remove("turn");
  document.body.classList.add("paged");
  const starts = asPrinted(() => pageStarts(document.querySelector("main")));
  for (const node of starts) node.classList.add("turn");
  const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
  const folios = Object.assign(make("div", ""), { className: "folios" });
  const length = starts.length + 1;
  const pages = Array.from({ length }, (_, page) => make("div", `Page ${page + 1} of ${length}`));
  folios.append(make("p", document.title), ...pages);
  document.body.prepend(folios);
}

if (!("CSSMarginRule" in window)) addEventListener("beforeprint", numberPages);
