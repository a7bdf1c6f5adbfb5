// Line numbers and marks behind the robots.txt textarea. Only the lines in view are drawn.

import { $, element, fill, find, link } from "./dom.js";
import { goTo, lineAt, lineHeight } from "./field.js";

export const editor = find("#robots", HTMLTextAreaElement);

/** @type {Record<string, string>} */
export const signs = { allowed: "✓", disallowed: "✕", invalid: "?", error: "!", warning: "!", advice: "i" };

/** By line: the verdict that it gave, whether it was refused, and the severity of its worst finding. */
export const marks = {
  verdicts: /** @type {Map<number | undefined, string>} */ (new Map()),
  refused: /** @type {Set<number>} */ (new Set()),
  severities: /** @type {Map<number, string>} */ (new Map()),
};

let pointedAt = 0; // by a link
let frame = 0;

/** Draws the rows before the next frame, so that one layout serves for the text and for them. */
export function redraw() {
  frame ||= requestAnimationFrame(() => {
    frame = 0;
    if (editor.clientHeight > 0) draw();
  });
}

function draw() {
  const lines = lineAt(editor.value, Infinity);
  const height = lineHeight(editor, lines);
  const first = Math.max(1, Math.floor(editor.scrollTop / height));
  const last = Math.min(lines, first + Math.ceil(editor.clientHeight / height) + 1);
  const rows = [];
  for (let line = first; line <= last; line++) {
    const severity = marks.refused.has(line) ? "error" : marks.severities.get(line);
    rows.push({ line, verdict: marks.verdicts.get(line), severity, isPointed: line === pointedAt, height });
  }
  fill($("rows"), rows, ({ line, verdict, severity, isPointed }) => {
    const marked = element("b", "", verdict && signs[verdict], severity && element("b", severity, signs[severity]));
    const row = element("div", verdict ? `lit ${verdict}` : severity === "error" ? "lit error" : "", element("span", "", marked, String(line)));
    row.classList.toggle("pointed", isPointed);
    row.style.height = `${height}px`;
    return row;
  });
  $("rows").style.transform = `translateY(${(first - 1) * height - editor.scrollTop}px)`;
}

/**
 * @param {{line: number, column?: number}} place
 * @param {string} label
 */
export function lineLink(place, label = `Line ${place.line}`) {
  return link(label, (click) => {
    goTo(editor, place, click);
    pointedAt = place.line;
    redraw();
  });
}

/** Call it when the text has changed. */
export function edited() {
  pointedAt = 0;
  redraw();
}

editor.addEventListener("scroll", redraw);
const sizes = new ResizeObserver(redraw);
sizes.observe(editor);
sizes.observe($("rows")); // whose letters grow if only text is enlarged
