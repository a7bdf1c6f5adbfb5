// Drawing verdicts: with all their grounds for one crawler, and as a table for several.

import { $, element, fill, link } from "./dom.js";
import { lineLink, marks, redraw, signs } from "./editor.js";

/** @import { Answer, Cell, Result } from "./channel.js" */

/** In the order of a Cell's answers. @type {Record<string, string>} */
const uses = { search: "Search", "ai-input": "AI input", "ai-train": "AI training" };

const shownNames = 3;

/**
 * @param {Answer} answer
 * @param {(name: string) => void} choose is called for a crawler whose name is clicked
 */
export function showVerdicts({ results = [], columns = [], rows = [], refused = [] }, choose) {
  fill($("results"), results, resultItem);
  $("table").hidden = columns.length === 0;
  fill($("columns"), columns.length ? [columns] : [], () => element("tr", "", header("col", "URL"), ...columns.map(({ names }) => columnHeader(names, choose))));
  fill($("cells"), rows, ({ url, cells }) => element("tr", "", header("row", element("code", "", url)), ...cells.map(tableCell)));
  marks.verdicts = new Map([...results, ...rows.flatMap((row) => row.cells)].map(({ line, verdict }) => [line, verdict]));
  marks.refused = new Set(refused.filter((fault) => fault.input === "robots.txt").map((fault) => fault.line));
  redraw();
}

/** @param {string} verdict */
const badge = (verdict) => element("span", "badge", `${signs[verdict]} ${verdict}`);

/** @param {Result} r */
function resultItem(r) {
  const heading = element("div", "", badge(r.verdict), " ", element("code", "", r.url));
  if (r.verdict === "invalid") return element("li", r.verdict, heading, element("p", "", `This is ${r.cause}.`));
  const group = r.group === "*" ? "Group " : r.group ? "Group of " : "No group";
  return element("li", r.verdict,
    heading,
    element("p", "hint", group, r.group && element("code", "", r.group), " · compared as ", element("code", "", r.path)),
    r.matches.length === 0 && element("p", "", `${r.cause ?? "No rule matches"}.`),
    ...r.matches.map((m, i) => element("p", i ? "match" : "match winner", lineLink(m), element("code", "", m.rule),
      element("span", "hint", i ? "" : "wins, ", `specificity ${m.specificity}`))),
    r.moreMatches && element("p", "hint", `${r.moreMatches} more rules match, none more specific.`),
    ...(r.usage ?? []).map((p) => element("p", "usage", `${uses[p.use]}: ${p.answer}, by `, lineLink(p, `line ${p.line}`))),
    r.google && element("p", "differs", `⚠ Google differs: ${r.google.verdict}`,
      ...(r.google.line ? [" by ", lineLink(r.google, `line ${r.google.line}`)] : [", as no rule matches"])));
}

/**
 * @param {string} scope
 * @param {...import("./dom.js").Child} children
 */
const header = (scope, ...children) => Object.assign(element("th", "", ...children), { scope });

/**
 * @param {string[]} names
 * @param {(name: string) => void} choose
 */
function columnHeader(names, choose) {
  const more = names.slice(shownNames);
  return header("col", ...names.slice(0, shownNames).map((name) => link(name === "*" ? "Any other (*)" : name, () => choose(name))),
    more.length > 0 && element("details", "", element("summary", "", `and ${more.length} more`), more.join(", ")));
}

/** @param {Cell} cell */
function tableCell({ verdict, line, googleDiffers, usage = [] }) {
  return element("td", verdict, badge(verdict), " ", line && lineLink({ line }, `line ${line}`),
    ...Object.values(uses).map((use, i) => usage[i] && usage[i] !== "unstated" && element("p", "usage", `${use}: ${usage[i]}`)),
    googleDiffers && element("p", "differs", "⚠ Google differs"));
}
