// What the tester and the generator share.

import { connect } from "./engine.js";

export const $ = (id) => document.getElementById(id);

/** Makes an element. Children that are strings become text, never markup; false ones are left out. */
export function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.append(...children.filter((child) => child !== false && child !== undefined));
  return e;
}

export function link(text, action) {
  const button = element("button", "link", text);
  button.onclick = action;
  return button;
}

/**
 * Puts questions to the engine, one at a time. Of those that come meanwhile only
 * the last is put, and only the answer to the latest question is ever shown.
 */
export class Channel {
  #send = connect();
  #latest;
  #busy = false;

  async ask(question, show) {
    this.#latest = { question, show };
    if (this.#busy) return;
    this.#busy = true;
    while (this.#latest) {
      const asked = this.#latest;
      const answer = await this.#answer(asked.question);
      if (asked === this.#latest) {
        this.#latest = undefined;
        asked.show(answer);
      }
    }
    this.#busy = false;
  }

  /** Makes sure that no answer to an earlier question is shown. */
  cancel() {
    this.#latest = undefined;
  }

  async #answer(question) {
    try {
      return JSON.parse(await this.#send(JSON.stringify(question)));
    } catch (error) {
      return { refused: [{ cause: `the engine did not answer (${error.message})`, mend: "see that it is running, and that the input is within 4 MiB" }] };
    }
  }
}

/** Fills box with the faults of a refusal, or empties it. place returns the words or link for a fault's place. */
export function showRefusal(box, title, faults, place) {
  box.replaceChildren();
  if (!faults) return;
  const items = faults.map((f) => element("li", "", ...(f.line ? [place(f), ": "] : []), f.cause, f.mend ? `; ${f.mend}` : "", "."));
  box.append(element("strong", "", title), element("ul", "", ...items));
}

/** Puts the caret on a line of a text field, and selects the line. */
export function selectLine(field, line) {
  const before = field.value.split("\n", line);
  const end = before.join("\n").length;
  field.focus();
  field.setSelectionRange(end - before.at(-1).length, end);
}
