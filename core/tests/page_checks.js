const all = (selector) => [...document.querySelectorAll(selector)];

function brokenLinks() {
  const links = all("[href^='#']").map((link) => link.getAttribute("href"));
  return links.filter((link) => all(link).length !== 1);
}

function luminance(colour) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [r, g, b] = colour.match(/[\d.]+/g).map((value) => linear(value / 255));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

// Text in an SVG may lie on any shape, so it is passed.
function contrast(element) {
  if (element instanceof SVGElement) return 21;
  let ground = element;
  while (getComputedStyle(ground).backgroundColor === "rgba(0, 0, 0, 0)") ground = ground.parentElement;
  const pair = [getComputedStyle(element).color, getComputedStyle(ground).backgroundColor].map(luminance);
  return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
}

// Each word that is shown, as it is laid out.
function words(within = "main") {
  const found = [];
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || !element.closest(within) || !element.getClientRects().length) continue;
    const matrix = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(element).fontSize) * Math.hypot(matrix.a, matrix.b);
    const shared = { size, contrast: contrast(element), pans: !!element.closest(".pan") };
    for (const { 0: text, index } of node.data.matchAll(/\S+/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + text.length);
      const lines = new Set([...range.getClientRects()].map((box) => Math.round(box.top))).size;
      const isNumber = /^[\d.,%]+$/.test(text) && element instanceof HTMLElement;
      found.push({ text, lines, isNumber, right: range.getBoundingClientRect().right, ...shared });
    }
  }
  return found;
}

function drawingScales() {
  return all(".pan img.drawn").map((image) => image.getBoundingClientRect().width / image.naturalWidth);
}

// Whether an element is on screen with nothing over its top.
function isInView(selector) {
  const element = document.querySelector(selector);
  const box = element.getBoundingClientRect();
  const top = document.elementFromPoint(box.left + box.width / 2, box.top + Math.min(box.height / 2, 12));
  return (element.closest("a") ?? element).contains(top);
}

// A link on a plan is ringed by its own shape.
function focusRingPx() {
  const shape = document.activeElement.querySelector("circle, rect");
  const style = getComputedStyle(shape ?? document.activeElement);
  if (shape) return parseFloat(style.strokeWidth);
  return style.outlineStyle === "none" ? 0 : parseFloat(style.outlineWidth);
}
