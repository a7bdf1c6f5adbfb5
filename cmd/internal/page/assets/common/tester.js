import { $, Channel, element, link, showRefusal } from "./common.js";
import { draw, goTo, marks, signs } from "./editor.js";

const modeHelp = {
  standard: "RFC 9309, forgiving common slips. The most literal characters win.",
  google: "As Google's open-source parser reads it. The longest rule wins, stars included.",
  strict: "Refuses anything ill formed, and more than 16 groups, 256 lines, 4,096 characters, or 1,024 in one value.",
};

// Enough to see that a file is past the engine's limit, and no more.
const maxOpenedBytes = 5 << 20;

// Lint has a channel of its own, so that on a large file it holds up no verdict.
const tests = new Channel();
const lints = new Channel();
let linted; // the text that the findings on show are for

const lineLink = (line, label = `Line ${line}`) => link(label, () => goTo(line));

export function update() {
  const mode = $("modes").querySelector(":checked").value;
  const [robots, token, urls] = ["robots", "token", "urls"].map((id) => $(id).value);
  $("mode-help").textContent = modeHelp[mode];
  $("notice").textContent = "";
  lints.cancel();
  if (!robots && !token && !urls) {
    tests.cancel();
    showFindings({});
    showTest({});
    return;
  }
  $("results").ariaBusy = true;
  $("findings").ariaBusy = robots !== linted;
  tests.ask({ op: "test", robots, token, urls, mode }, (answer) => {
    showTest(answer);
    if (!answer.refused && robots !== linted) lints.ask({ op: "lint", robots }, (findings) => showFindings(findings, robots));
  });
}

function showTest({ refused, results = [] }, title = "Nothing was tested") {
  showRefusal($("test-refusal"), title, refused, (f) => {
    if (f.input === "robots.txt") return lineLink(f.line, `Line ${f.line}, column ${f.column}`);
    return `${f.input === "token" ? "Crawler token" : `URL ${f.line}`}, column ${f.column}`;
  });
  if (refused) {
    showFindings({});
    for (const f of refused) if (f.input === "robots.txt") marks.severities.set(f.line, "error");
  }
  const counts = ["allowed", "disallowed", "invalid"].map((verdict) => [results.filter((r) => r.verdict === verdict).length, verdict]);
  const summary = counts.filter(([n]) => n).map((count) => count.join(" "));
  $("summary").textContent = refused ? "" : summary.join(", ") || "Enter a URL to see its verdict.";
  showResults(results);
  $("results").ariaBusy = false;
  marks.verdicts = new Map(results.map((r) => [r.line, r.verdict]));
  draw();
}

let shown = []; // the results on show, as JSON

/** An edit changes few results, and laying out the rest again would take longer than the engine does. */
function showResults(results) {
  const list = $("results");
  const next = results.map((r) => JSON.stringify(r));
  while (list.children.length > results.length) list.lastChild.remove();
  results.forEach((r, i) => {
    if (i >= shown.length) list.append(resultItem(r));
    else if (next[i] !== shown[i]) list.children[i].replaceWith(resultItem(r));
  });
  shown = next;
}

function resultItem(r) {
  const heading = element("div", "", element("span", "badge", `${signs[r.verdict]} ${r.verdict}`), " ", element("code", "", r.url));
  if (r.verdict === "invalid") return element("li", r.verdict, heading, element("p", "", `This is ${r.cause}.`));
  const google = r.google && element("p", "differs", `⚠ Google differs: ${r.google.verdict}`,
    ...(r.google.line ? [" by ", lineLink(r.google.line, `line ${r.google.line}`)] : [", as no rule matches"]));
  return element("li", r.verdict,
    heading,
    element("p", "hint", "Group ", element("code", "", r.group || "none"), " · compared as ", element("code", "", r.path)),
    r.matches.length ? matchTable(r.matches) : element("p", "", `${r.cause ?? "No rule matches"}.`),
    r.moreMatches && element("p", "hint", `${r.moreMatches} more rules match, none more specific.`),
    google);
}

function matchTable(matches) {
  const row = (tag, className, ...cells) => element("tr", className, ...cells.map((cell) => element(tag, "", ...[cell].flat())));
  return element("table", "", row("th", "", "Where", "Matching rule", "Specificity"), ...matches.map((m, i) =>
    row("td", i ? "" : "winner", lineLink(m.line), [element("code", "", m.rule), i === 0 && element("span", "hint", " wins")], String(m.specificity))));
}

function showFindings({ refused, findings = [] }, robots) {
  linted = refused ? undefined : robots;
  marks.severities = new Map();
  for (const severity of ["advice", "warning", "error"]) {
    for (const f of findings) if (f.severity === severity) marks.severities.set(f.line, severity);
  }
  $("findings").replaceChildren(...findings.map((f) => element("li", f.severity,
    element("span", "badge", f.severity), " ", lineLink(f.line), " ", element("span", "hint", f.code),
    element("p", "", `${f.message}.`), element("p", "hint", `To mend it: ${f.mend}.`))));
  if (refused) $("findings").append(element("li", "", `The file was not checked for faults: ${refused[0].cause}.`));
  $("findings").ariaBusy = false;
  draw();
}

export function load(robots) {
  $("robots").value = robots;
  $("robots").scrollTo(0, 0);
  if (!$("token").value) $("token").value = "ExampleBot";
  update();
}

export function clear() {
  for (const id of ["robots", "token", "urls"]) $(id).value = "";
  reader.abort();
  update();
}

const reader = new FileReader();
function showOpened({ refused, text = "", notice = "" }) {
  if (refused) return showTest({ refused }, "That file was not opened");
  load(text);
  $("notice").textContent = notice;
}
reader.onload = () => {
  lints.cancel();
  tests.ask({ op: "open", file: reader.result.split("base64,")[1] ?? "" }, showOpened);
};
reader.onerror = () => showOpened({ refused: [{ cause: reader.error.message }] });

$("open").onclick = () => $("file").click();
$("file").onchange = () => {
  reader.abort();
  reader.readAsDataURL($("file").files[0].slice(0, maxOpenedBytes));
  $("file").value = "";
};
for (const id of ["robots", "token", "urls", "modes"]) $(id).addEventListener("input", update);
