// The tester's screen: its state, and what can be done to it.

import { $, element, find, link } from "./dom.js";
import { Draft } from "./draft.js";
import { edited, editor, lineLink } from "./editor.js";
import { goTo, setText } from "./field.js";
import { outlet, reader, saved } from "./files.js";
import { Panel, tryAgain, wording } from "./panel.js";
import { showChanges, showFindings } from "./review.js";
import { showVerdicts } from "./verdicts.js";

/**
 * @import { Difference, Fault } from "./channel.js"
 * @typedef {{name: string, text: string, encoding: string}} Original a file that the editor's is compared with
 * @typedef {{robots: string, encoding: string, crawlers: string, urls: string, mode: string, original?: Original}} State
 */

/** @type {Record<string, string>} */
const modeHelp = {
  standard: "RFC 9309, forgiving common slips. The most literal characters win.",
  google: "As Google's open-source parser reads it. The longest rule wins, stars included.",
  strict: "Refuses anything ill formed, and more than 16 groups, 256 lines, 4,096 characters, or 1,024 in one value.",
};

const crawlers = find("#crawlers", HTMLTextAreaElement);
const urls = find("#urls", HTMLTextAreaElement);

const read = () => ({ robots: editor.value, crawlers: crawlers.value, urls: urls.value, mode: find("#modes :checked", HTMLInputElement).value });
const example = read();

/** @type {Draft<State>} */
export const draft = new Draft($("tester"), /** @type {State} */ ({ ...example, encoding: "" }), read, show);

const verdicts = new Panel("verdicts", {
  refusal: "Nothing was tested",
  show: (answer) => showVerdicts(answer, (name) => draft.change("choice", { crawlers: name })),
  place,
});
const findings = new Panel("findings", { refusal: "The file was not checked", show: showFindings, inBackground: true });
const changes = new Panel("changes", { refusal: "Nothing was compared", show: (answer) => showChanges(answer, testWitness), inBackground: true });

const convert = () => draft.change("conversion", { encoding: "" });
const offer = outlet($("source"), convert);

/** @param {State} state */
function show(state) {
  const { robots, encoding, mode, original } = state;
  setText(editor, robots);
  setText(crawlers, state.crawlers);
  setText(urls, state.urls);
  find(`#modes [value=${mode}]`, HTMLInputElement).checked = true;
  $("mode-help").textContent = modeHelp[mode];
  $("utf-16").hidden = !encoding;
  $("original").textContent = original ? `Against ${original.name}, over all URLs and crawlers.` : "Open a file, or start from this text, and what each edit does is shown here.";
  edited();
  offer(robots);
  verdicts.ask({ op: "test", robots, encoding, mode, crawlers: state.crawlers, urls: state.urls });
  findings.ask({ op: "lint", robots, encoding, mode });
  changes.ask(original && { op: "diff", robots, encoding, mode, old: original.text, oldEncoding: original.encoding });
}

/** @param {Fault} fault */
function place(fault) {
  const { input, line, column } = fault;
  if (input === "robots.txt") return lineLink(fault, `Line ${line}, column ${column}`);
  if (input === "urls") return link(`URLs, line ${line}, column ${column}`, (click) => goTo(urls, fault, click));
  return input ? link(`Crawlers, line ${line}`, (click) => goTo(crawlers, fault, click)) : undefined;
}

/** Puts a witness first among the URLs, and its crawler first among any that are named. @param {Difference} difference */
function testWitness({ witness, agent }) {
  /** @type {(value: string, list: string) => string} */
  const first = (value, list) => [value, ...list.split("\n").filter((line) => line.trim() !== value)].join("\n");
  draft.change("test", { urls: first(witness, draft.state.urls), crawlers: draft.state.crawlers.trim() && first(agent, draft.state.crawlers) });
  $("verdict-list").scrollTo(0, 0);
  $("verdicts-summary").click();
}

/**
 * Makes a button open a file. Nothing else changes until that has passed.
 * @param {string} id of the button; with -file that of its input, and with -status where messages go
 * @param {(file: Original, before: State) => void} use
 */
function opens(id, use) {
  const input = find(`#${id}-file`, HTMLInputElement);
  const readFile = reader();
  /** @param {File} file */
  const open = async (file) => {
    const before = draft.state;
    say(id, `Opening ${file.name}…`);
    const answer = await readFile(file);
    if (!answer) return;
    const { refused, failed, text = "", encoding = "" } = answer;
    const again = link("Try again", () => {
      tryAgain();
      open(file);
    });
    if (refused) return say(id, `${file.name} was not opened: ${wording(refused[0])} `, failed && again);
    say(id);
    saved.add(text);
    use({ name: file.name, text, encoding }, before);
  };
  $(id).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) open(input.files[0]);
    input.value = "";
  };
}

/**
 * @param {string} id
 * @param {...import("./dom.js").Child} message
 */
const say = (id, ...message) => $(`${id}-status`).replaceChildren(...(message.length ? [element("span", "", ...message)] : []));

/**
 * @param {string} action
 * @param {Partial<State>} state
 */
function replaceFile(action, state) {
  say("open");
  draft.change(action, { encoding: "", ...state });
  editor.setSelectionRange(0, 0);
  editor.scrollTo(0, 0);
}

opens("open", (file, before) => {
  const load = () => replaceFile("open", { robots: file.text, encoding: file.encoding, original: { ...file, name: `${file.name} as it was opened` } });
  if (draft.state.robots === before.robots) return load();
  say("open", `You changed the text while ${file.name} was opening, so your text stays. `, link("Open it now", load)); // or the next key would land in that file
});
opens("compare", (original) => draft.change("comparison", { original }));
$("keep").onclick = () => draft.change("comparison", { original: { name: "the text that you started from", text: draft.state.robots, encoding: draft.state.encoding } });
$("convert").onclick = convert;

/** Tests a file for all the crawlers that it names. @param {string} robots @param {string} mode */
export function test(robots, mode) {
  replaceFile("replace", { robots, crawlers: "", mode: draft.state.mode === "strict" ? mode : draft.state.mode });
}

export function clear() {
  say("compare");
  replaceFile("clear", { robots: "", crawlers: "", urls: "", original: undefined });
}

export function hasUnsavedWork() {
  const fields = /** @type {const} */ (["robots", "crawlers", "urls"]);
  return fields.some((name) => /\S/.test(draft.state[name]) && draft.state[name] !== example[name] && !saved.has(draft.state[name]));
}

show(draft.state);
