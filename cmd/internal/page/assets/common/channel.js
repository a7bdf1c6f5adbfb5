// Questions to the engine, and its answers as package page writes them.

import { connect, load, trouble } from "./engine.js";

/**
 * @typedef {(question: string, hung: AbortSignal, outdated: AbortSignal) => Promise<string>} Send takes one question at a time, in JSON
 * @typedef {Record<string, string>} Question
 * @typedef {{input?: string, line: number, column?: number, cause: string, mend?: string}} Fault
 * @typedef {{line: number, rule: string, specificity: number}} Match
 * @typedef {{use: string, answer: string, line: number}} Preference
 * @typedef {{url: string, verdict: string, line: number, group: string, path: string, matches: Match[], moreMatches?: number,
 *   cause?: string, google?: {verdict: string, line: number}, usage?: Preference[]}} Result
 * @typedef {{verdict: string, line?: number, googleDiffers?: boolean, usage?: string[]}} Cell
 * @typedef {{line: number, column: number, severity: string, code: string, message: string, mend: string}} Finding
 * @typedef {{allowed: boolean, line: number, rule: string}} Deciding
 * @typedef {{agents: string, agent: string, witness: string, old: Deciding, new: Deciding}} Difference
 * @typedef {{agents: string, key: string, old: string, new: string}} Change
 * @typedef {{refused?: Fault[], failed?: boolean, partial?: boolean, summary?: string, notes?: string[], text?: string, encoding?: string,
 *   results?: Result[], columns?: {names: string[]}[], rows?: {url: string, cells: Cell[]}[],
 *   findings?: Finding[], differences?: Difference[], changes?: Change[]}} Answer failed is set if the refusal is for want of an answer
 */

const patience = 15_000; // in milliseconds, without a sign of life

/** The pause in typing after which work in the background starts. On a large file it would compete with the next key. @param {Question} question */
const pause = ({ robots }) => 250 + Math.min(robots.length / 500, 1000);

/** @type {Promise<void> | undefined} */
let loading;
export let isLoaded = false;

/** Makes the next question load the engine anew, if that failed. */
export function reload() {
  if (!isLoaded) loading = undefined;
}

/**
 * Runs work, and aborts it once it has gone too long without calling isAlive.
 * @template T
 * @param {AbortController} controller
 * @param {(signal: AbortSignal, isAlive: () => void) => Promise<T>} work
 */
async function watch(controller, work) {
  let timer = 0;
  const isAlive = () => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), patience);
  };
  isAlive();
  try {
    return await work(controller.signal, isAlive);
  } finally {
    clearTimeout(timer);
  }
}

/** A Channel puts questions to the engine one at a time. Of those that come meanwhile only the last is put. */
export class Channel {
  #send = connect();
  #turns = 0;
  #outdated = new AbortController();
  #underWay = /** @type {Promise<Answer> | undefined} */ (undefined);
  #inBackground;

  /** @param {boolean} inBackground makes it wait for a pause, and break off work that is out of date */
  constructor(inBackground = false) {
    this.#inBackground = inBackground;
  }

  /**
   * Returns the answer, or undefined if a later call has made it out of date.
   * @param {Question | undefined} question without one, the answer is empty
   * @returns {Promise<Answer | undefined>}
   */
  async ask(question) {
    const turn = ++this.#turns;
    if (this.#inBackground) this.#outdated.abort();
    if (question && this.#inBackground) await new Promise((resolve) => setTimeout(resolve, pause(question)));
    await (question && this.#underWay);
    if (turn !== this.#turns) return undefined;
    const answer = question ? await (this.#underWay = this.#answer(question)) : {};
    return turn === this.#turns ? answer : undefined;
  }

  /**
   * @param {Question} question
   * @returns {Promise<Answer>}
   */
  async #answer(question) {
    const outdated = (this.#outdated = new AbortController()).signal;
    const hung = new AbortController();
    try {
      if (!isLoaded) await (loading ??= watch(new AbortController(), load));
      isLoaded = true;
      outdated.throwIfAborted();
      return JSON.parse(await watch(hung, (signal) => this.#send(JSON.stringify(question), signal, outdated)));
    } catch {
      const cause = hung.signal.aborted ? `the engine has not answered in ${patience / 1000} seconds` : trouble;
      return { failed: true, refused: [{ line: 0, cause }] };
    }
  }
}
