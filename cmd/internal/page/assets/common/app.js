import { $ } from "./common.js";
import * as generator from "./generator.js";
import * as tester from "./tester.js";

const tools = ["tester", "generator"];

function show(chosen) {
  for (const tool of tools) {
    $(tool).hidden = tool !== chosen;
    $(`show-${tool}`).ariaCurrent = tool === chosen;
  }
}

for (const tool of tools) $(`show-${tool}`).onclick = () => show(tool);
$("clear").onclick = () => {
  tester.clear();
  generator.clear();
};
$("test-this").onclick = () => {
  show("tester");
  tester.load(generator.generated());
  $("urls").focus();
};

tester.update();
generator.addGroup("*");
