import { $, Channel, element, link, selectLine, showRefusal } from "./common.js";

const channel = new Channel();

/** Returns the generated file, or "" while there is none. */
export const generated = () => $("preview").textContent;

export function update() {
  const fields = new Map([["sitemaps", { input: $("sitemaps"), label: "Sitemaps" }]]); // by the name that a fault gives
  const groups = [...$("groups").children].map((group, i) => {
    group.querySelector("legend").textContent = `Group ${i + 1}`;
    group.querySelector("button").textContent = `Remove group ${i + 1}`;
    return Object.fromEntries([...group.querySelectorAll("textarea")].map((input) => {
      fields.set(`groups[${i}].${input.name}`, { input, label: `Group ${i + 1}, ${input.name}` });
      return [input.name, [input.value]];
    }));
  });
  if ([...fields.values()].every(({ input }) => !input.value)) {
    channel.cancel();
    show({}, fields);
    return;
  }
  $("preview").ariaBusy = true;
  channel.ask({ op: "generate", spec: JSON.stringify({ groups, sitemaps: [$("sitemaps").value] }) }, (answer) => show(answer, fields));
}

function show({ refused, text = "" }, fields) {
  showRefusal($("generate-refusal"), "No file was written", refused, (f) => {
    const field = fields.get(f.input);
    return field ? link(`${field.label}, line ${f.line}, column ${f.column}`, () => selectLine(field.input, f.line)) : "The whole file";
  });
  for (const [name, { input }] of fields) input.ariaInvalid = Boolean(refused?.some((f) => f.input === name));
  $("preview").textContent = text;
  $("preview").ariaBusy = false;
  $("copied").textContent = text || refused ? "" : "Name an agent, and the file appears here.";
  for (const button of $("actions").children) button.disabled = !text;
}

export function addGroup(agents = "") {
  const group = $("group").content.firstElementChild.cloneNode(true);
  group.querySelector("textarea").value = agents;
  group.querySelector("button").onclick = () => {
    group.remove();
    $("add-group").focus();
    update();
  };
  $("groups").append(group);
  update();
  return group;
}

export function clear() {
  $("groups").replaceChildren();
  $("sitemaps").value = "";
  addGroup();
}

$("form").addEventListener("input", update);
$("add-group").onclick = () => addGroup().querySelector("textarea").focus();
$("copy").onclick = async () => {
  try {
    await navigator.clipboard.writeText(generated());
    $("copied").textContent = "Copied.";
  } catch {
    getSelection().selectAllChildren($("preview"));
    $("copied").textContent = "The browser would not copy it. It is selected, so press Ctrl+C or ⌘C.";
  }
};
$("download").onclick = () => {
  const anchor = element("a");
  anchor.href = URL.createObjectURL(new Blob([generated()], { type: "text/plain" }));
  anchor.download = "robots.txt";
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
};
