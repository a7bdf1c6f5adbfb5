// A part of the page that shows the engine's answer to what is typed.

import { Channel, isLoaded, reload } from "./channel.js";
import { $, capital, element, fill, find, link } from "./dom.js";

/** @import { Answer, Fault, Question } from "./channel.js" */

const slow = 600; // in milliseconds; by then style.css has dimmed what is out of date

/** @type {Panel[]} */
const panels = [];

/** @param {Fault} fault */
export const wording = ({ cause, mend }) => (mend ? `${cause}; ${mend}.` : `${cause}.`);

export function tryAgain() {
  reload();
  for (const panel of panels) panel.retry();
}

/** A Panel has the element with its name, and in the bar one named NAME-summary, which is always in view. */
export class Panel {
  #root;
  #summary;
  #options;
  #channel;
  #later = new Channel(true); // for the whole of an answer that came in part
  #question = /** @type {Question | undefined} */ (undefined);
  #failed = false;
  #timer = 0;

  /**
   * @param {string} name
   * @param {object} options
   * @param {string} options.refusal says what a refusal means
   * @param {(answer: Answer) => void} options.show is called for a refusal too, and must then show nothing
   * @param {(fault: Fault) => HTMLElement | undefined} [options.place] returns a link to where a fault is
   * @param {boolean} [options.inBackground]
   */
  constructor(name, options) {
    this.#root = $(name);
    this.#summary = $(`${name}-summary`);
    this.#options = options;
    this.#channel = new Channel(options.inBackground);
    this.#summary.onclick = () => {
      this.#root.tabIndex = -1;
      this.#root.focus({ preventScroll: true });
      this.#root.scrollIntoView({ block: "nearest" });
    };
    panels.push(this);
  }

  /** True from a question until its answer is on show. */
  get isBusy() {
    return this.#root.ariaBusy === "true";
  }

  /** @param {Question | undefined} question without one, the panel is emptied */
  ask(question) {
    const isSame = question && Object.entries(question).every(([key, value]) => this.#question?.[key] === value);
    if (isSame && this.#options.inBackground) return;
    this.#question = question;
    this.#put();
  }

  retry() {
    if (this.#failed) this.#put();
  }

  async #put() {
    this.#later.ask(undefined);
    this.#root.ariaBusy = "true";
    this.#timer ||= setTimeout(() => this.#summarize(isLoaded ? "Working…" : "Loading the engine…", false), slow);
    const answer = await this.#channel.ask(this.#question);
    if (!answer) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#root.ariaBusy = "false";
    this.#show(answer);
    const whole = answer.partial && (await this.#later.ask({ ...this.#question, extent: "whole" }));
    if (whole) this.#show(whole);
  }

  /** @param {Answer} answer */
  #show(answer) {
    const { refused = [], failed = false, notes = [], summary = "" } = answer;
    const { refusal, show, place, inBackground } = this.#options;
    const box = find(".refusal", HTMLElement, this.#root);
    const faults = find("ul", HTMLElement, box);
    this.#failed = failed;
    box.hidden = refused.length === 0;
    find("strong", HTMLElement, box).replaceChildren(...(box.hidden ? [] : [`${refusal}. `]), ...(failed ? [link("Try again", tryAgain)] : []));
    const placed = refused.map((fault) => ({ fault, label: place?.(fault)?.textContent })); // a label can change while its fault does not
    fill(faults, placed, ({ fault, label }) =>
      label ? element("li", "", place?.(fault), ": ", wording(fault)) : element("li", "", capital(wording(fault))));
    find(".notes", HTMLElement, this.#root).textContent = notes.join(" ");
    this.#summarize(box.hidden ? capital(summary) : inBackground ? refusal : `${refusal}. ${faults.firstChild?.textContent}`, !box.hidden);
    show(answer);
  }

  /**
   * @param {string} text
   * @param {boolean} isRefusal
   */
  #summarize(text, isRefusal) {
    this.#summary.replaceChildren(...(text ? [element("span", isRefusal ? "refused" : "", text)] : []));
  }
}
