// Line numbers and marks behind the robots.txt textarea. Only the lines in view
// are drawn, so the cost does not grow with the file.

import { $, element, selectLine } from "./common.js";

const lineHeight = 22; // as in style.css
const text = $("robots");

/** By line: the verdict that it gave, and the severity of its worst finding. */
export const marks = { verdicts: new Map(), severities: new Map() };

export const signs = { allowed: "✓", disallowed: "✕", invalid: "?", error: "!", warning: "!", advice: "i" };

export function draw() {
  const first = Math.floor(text.scrollTop / lineHeight) + 1;
  const count = Math.ceil(text.clientHeight / lineHeight) + 1;
  const value = text.value;
  let last = 1;
  for (let i = value.indexOf("\n"); i >= 0 && last < first + count; i = value.indexOf("\n", i + 1)) last++;

  const rows = [];
  for (let line = first; line <= last; line++) {
    const verdict = marks.verdicts.get(line);
    const severity = marks.severities.get(line);
    const marked = element("span", "", element("b", "", verdict && signs[verdict], severity && element("b", severity, signs[severity])), String(line));
    rows.push(element("div", verdict ? `lit ${verdict}` : severity === "error" ? "lit error" : "", marked));
  }
  $("rows").replaceChildren(...rows);
  $("rows").style.transform = `translateY(${-(text.scrollTop % lineHeight)}px)`;
}

export function goTo(line) {
  selectLine(text, line);
  text.scrollTo(0, (line - 1) * lineHeight - text.clientHeight / 2);
}

text.addEventListener("scroll", draw);
text.addEventListener("input", draw);
new ResizeObserver(draw).observe(text);
