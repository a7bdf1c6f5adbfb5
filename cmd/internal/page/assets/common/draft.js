// What the user has put into a screen, and every way back.

const maxTypingSteps = 100; // a step may hold a copy of the file; those of actions are never dropped
const pause = 1000; // in milliseconds; it ends a step of typing

/**
 * @template State
 * @typedef {{state: State, action: string}} Step the action is "" for typing
 */

/**
 * A Draft is the only history of its screen. The browser's own knows of no text that a
 * script put into a field, and would undo into a mixture of two files.
 * @template {object} State
 */
export class Draft {
  #past = /** @type {Step<State>[]} */ ([]);
  #future = /** @type {Step<State>[]} */ ([]);
  #typing = { kind: "", until: 0 };
  #show;

  /** Is called after each change. */
  onchange = () => {};

  /**
   * @param {HTMLElement} screen
   * @param {State} state
   * @param {() => Partial<State>} read returns what is in the fields
   * @param {(state: State) => void} show makes the screen agree with a state
   */
  constructor(screen, state, read, show) {
    this.state = state;
    this.#show = show;
    screen.addEventListener("focusout", () => (this.#typing.until = 0));
    screen.addEventListener("beforeinput", ({ target }) => {
      if (target instanceof HTMLTextAreaElement && target.selectionStart !== target.selectionEnd) this.#typing.until = 0;
    });
    screen.addEventListener("input", (event) => {
      if (event.target instanceof HTMLInputElement && event.target.type === "file") return;
      const kind = (event instanceof InputEvent && /^(insert(Composition)?Text|deleteContent)/.exec(event.inputType)?.[0]) || "";
      if (!kind || kind !== this.#typing.kind || event.timeStamp > this.#typing.until) this.#remember("");
      this.#enter({ ...this.state, ...read() });
      this.#typing = { kind, until: event.timeStamp + pause };
    });
  }

  /**
   * @param {string} action ends the label of the Undo button
   * @param {Partial<State>} changes
   */
  change(action, changes) {
    const state = { ...this.state, ...changes };
    if (JSON.stringify(state) === JSON.stringify(this.state)) return;
    this.#remember(action);
    this.#enter(state);
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /** The actions that are next in line, or undefined. */
  get next() {
    return { undo: this.#past.at(-1)?.action, redo: this.#future.at(-1)?.action };
  }

  /** @param {string} action */
  #remember(action) {
    this.#future = [];
    this.#past.push({ state: this.state, action });
    const typed = this.#past.filter((step) => !step.action);
    if (typed.length > maxTypingSteps) this.#past.splice(this.#past.indexOf(typed[0]), 1);
  }

  /**
   * @param {Step<State>[]} from
   * @param {Step<State>[]} to
   */
  #move(from, to) {
    const step = from.pop();
    if (!step) return;
    to.push({ state: this.state, action: step.action });
    this.#enter(step.state);
  }

  /** @param {State} state */
  #enter(state) {
    this.#typing.until = 0;
    this.state = state;
    this.#show(state);
    this.onchange();
  }
}
