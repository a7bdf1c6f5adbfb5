// Drawing what is said of the whole file: its faults, and what changed in it.

import { $, capital, element, fill, link } from "./dom.js";
import { lineLink, marks, redraw } from "./editor.js";

/** @import { Answer, Change, Deciding, Difference } from "./channel.js" */

/** @param {Answer} answer */
export function showFindings({ findings = [], summary }) {
  $("no-findings").hidden = findings.length > 0 || !summary;
  fill($("finding-list"), findings, (f) => element("li", f.severity,
    element("span", "badge", f.severity), " ", lineLink(f, `Line ${f.line}`), " ", element("span", "hint", f.code),
    element("p", "", `${capital(f.message)}.`), element("p", "hint", `To mend it: ${f.mend}.`)));
  const worstLast = ["advice", "warning", "error"].flatMap((severity) => findings.filter((f) => f.severity === severity));
  marks.severities = new Map(worstLast.map((f) => [f.line, f.severity]));
  redraw();
}

/**
 * @param {Answer} answer
 * @param {(difference: Difference) => void} test
 */
export function showChanges({ differences = [], changes = [] }, test) {
  fill($("change-list"), [...differences, ...changes], (item) => ("witness" in item ? differenceItem(item, test) : changeItem(item)));
}

/**
 * @param {Difference} d
 * @param {(difference: Difference) => void} test
 */
function differenceItem(d, test) {
  /** @type {(when: string, side: Deciding, where: Node | string) => HTMLElement} */
  const grounds = (when, side, where) => element("p", "hint", `${when}: `, ...(side.line ? [where, ", ", element("code", "", side.rule)] : ["no rule"]));
  return element("li", d.new.allowed ? "allowed" : "disallowed",
    element("span", "badge", d.new.allowed ? "now open" : "now blocked"), ` for ${d.agents}`,
    element("p", "", "Such as ", element("code", "", d.witness), " ", link("Test it", () => test(d))),
    grounds("Before", d.old, `line ${d.old.line}`), grounds("Now", d.new, lineLink(d.new, `line ${d.new.line}`)));
}

/** @param {Change} c */
function changeItem(c) {
  /** @type {(when: string, value: string) => HTMLElement} */
  const value = (when, text) => element("p", "hint", `${when}: `, text ? element("code", "", text) : "none");
  return element("li", "advice", element("span", "badge", c.key), c.agents && ` for ${c.agents}`, value("Before", c.old), value("Now", c.new));
}
