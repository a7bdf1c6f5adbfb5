// The generator's screen.

import { $, find, link } from "./dom.js";
import { Draft } from "./draft.js";
import { goTo, setText } from "./field.js";
import { outlet, saved } from "./files.js";
import { Panel } from "./panel.js";

/**
 * @import { Answer, Fault } from "./channel.js"
 * @typedef {Record<string, string>} Group by the names of the fields, which are the keys of a strict.Group
 * @typedef {{groups: Group[], sitemaps: string, mode: string}} State
 */

const sitemaps = find("#sitemaps", HTMLTextAreaElement);
const fieldsOf = (/** @type {Element} */ group) => [...group.querySelectorAll("textarea")];
const isFilled = (/** @type {Group} */ group) => Object.values(group).some((value) => /\S/.test(value));

const read = () => ({
  groups: [...$("groups").children].map((group) => Object.fromEntries(fieldsOf(group).map((field) => [field.name, field.value]))),
  sitemaps: sitemaps.value,
  mode: find("#generator-modes :checked", HTMLInputElement).value,
});

/** @type {Draft<State>} */
export const draft = new Draft($("generator"), /** @type {State} */ ({ ...read(), groups: [{ agents: "*" }] }), read, show);

const output = new Panel("output", { refusal: "No file was written", show: showFile, place });
const offer = outlet($("output"));

/** Returns the file for what is in the fields now, or "" while there is none. */
export const generated = () => (output.isBusy ? "" : $("preview").textContent);

/** @param {State} state */
function show({ groups, sitemaps: urls, mode }) {
  const list = $("groups");
  while (list.children.length > groups.length) list.lastChild?.remove();
  groups.forEach((group, i) => {
    for (const field of fieldsOf(list.children[i] ?? list.appendChild(newGroup(i)))) {
      if (group[field.name] && group[field.name] !== field.value) field.closest("details")?.setAttribute("open", "");
      setText(field, group[field.name] ?? "");
    }
  });
  setText(sitemaps, urls);
  find(`#generator-modes [value=${mode}]`, HTMLInputElement).checked = true;

  // A blank group is one that is yet to be typed. The Spec has a list for each field but the delay.
  const filled = groups.filter(isFilled).map((group) =>
    Object.fromEntries(Object.entries(group).map(([name, value]) => [name, name === "crawlDelay" ? value : [value]])));
  output.ask(filled.length || /\S/.test(urls) ? { op: "generate", mode, spec: JSON.stringify({ groups: filled, sitemaps: [urls] }) } : undefined);
  offerFile();
}

/** @param {number} index */
function newGroup(index) {
  const group = find("fieldset", HTMLElement, document.importNode(find("#group", HTMLTemplateElement).content, true));
  const remove = find("button", HTMLElement, group);
  find("legend", HTMLElement, group).textContent = `Group ${index + 1}`;
  remove.textContent = `Remove group ${index + 1}`;
  remove.onclick = (click) => {
    if (click.detail > 1) return; // the next group has moved under the pointer
    draft.change("remove", { groups: draft.state.groups.toSpliced(index, 1) });
    $("add-group").focus({ preventScroll: click.detail > 0 });
  };
  return group;
}

/** Returns the field that a fault names, as groups[0].allow does, and the words for it. @param {Fault} fault */
function fieldOf({ input = "" }) {
  if (input === "sitemaps") return { field: sitemaps, label: "Sitemaps" };
  const [, nth, name] = /^groups\[(\d+)\]\.(\w+)$/.exec(input) ?? [];
  if (!name) return undefined;
  const index = draft.state.groups.flatMap((group, i) => (isFilled(group) ? [i] : []))[Number(nth)];
  const field = find(`[name=${name}]`, HTMLTextAreaElement, $("groups").children[index]);
  return { field, label: `Group ${index + 1}, ${field.labels[0].firstChild?.textContent?.trim()}` };
}

/** @param {Fault} fault */
function place(fault) {
  const found = fieldOf(fault);
  return found && link(`${found.label}, line ${fault.line}, column ${fault.column}`, (click) => goTo(found.field, fault, click));
}

/** @param {Answer} answer */
function showFile({ refused = [], text = "" }) {
  const faulty = new Set(refused.map((fault) => fieldOf(fault)?.field));
  for (const field of fieldsOf($("form"))) field.ariaInvalid = String(faulty.has(field));
  $("preview").textContent = text;
  $("no-file").hidden = Boolean(text || refused.length);
  offerFile();
}

function offerFile() {
  offer(generated());
  find("#test-this", HTMLButtonElement).disabled = !generated();
}

$("add-group").onclick = (click) => {
  if (click.detail > 1) return; // as for Remove
  draft.change("add", { groups: [...draft.state.groups, {}] });
  find("#groups > :last-child textarea", HTMLElement).focus();
};

export function clear() {
  draft.change("clear", { groups: [{}], sitemaps: "" });
}

export function hasUnsavedWork() {
  const typed = [draft.state.sitemaps, ...draft.state.groups.flatMap((group) => Object.values(group))].join("").trim();
  return typed !== "" && typed !== "*" && !(generated() && saved.has(generated()));
}

show(draft.state);
