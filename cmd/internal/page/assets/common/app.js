// The frame around the screens: moving between them, Undo, and leaving.

import { $, find } from "./dom.js";
import * as generator from "./generator.js";
import * as tester from "./tester.js";

const screens = { tester, generator };

const chosen = () => (location.hash === "#generate" ? "generator" : "tester");
const current = () => screens[chosen()];

function showScreen() {
  for (const name of Object.keys(screens)) {
    $(name).hidden = $(`${name}-status`).hidden = name !== chosen();
    $(`show-${name}`).ariaCurrent = name === chosen() ? "page" : null;
  }
  document.title = `robots.txt ${chosen()} · robotsvm`;
  showSteps();
}

function showSteps() {
  const { undo, redo } = current().draft.next;
  find("#undo", HTMLButtonElement).disabled = undo === undefined;
  $("undo").textContent = undo ? `Undo ${undo}` : "Undo";
  $("redo").hidden = redo === undefined;
}

/**
 * @param {Event} event
 * @param {"undo" | "redo"} way
 */
function step(event, way) {
  event.preventDefault();
  current().draft[way]();
}

for (const { draft } of Object.values(screens)) draft.onchange = showSteps;
$("undo").onclick = (event) => step(event, "undo");
$("redo").onclick = (event) => step(event, "redo");
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
  if (key === "z") step(event, event.shiftKey ? "redo" : "undo");
  if (key === "y" && event.ctrlKey) step(event, "redo");
});
addEventListener("beforeinput", (event) => { // from a menu, or with other keys
  if (event.inputType === "historyUndo") step(event, "undo");
  if (event.inputType === "historyRedo") step(event, "redo");
});

$("clear").onclick = () => current().clear();
$("test-this").onclick = () => {
  tester.test(generator.generated(), generator.draft.state.mode);
  history.pushState(null, "", "#test");
  showScreen();
  $("verdicts-summary").click();
};
addEventListener("hashchange", showScreen);
addEventListener("beforeunload", (event) => {
  if (Object.values(screens).some((screen) => screen.hasUnsavedWork())) event.preventDefault();
});

// Until here the page shows only why it might not start, as it does for good if a script or the style is missing.
if (getComputedStyle(document.body).getPropertyValue("--gutter")) {
  $("not-started").remove();
  $("app").hidden = false;
  showScreen();
}
