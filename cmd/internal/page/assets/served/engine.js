// The engine is the robotsvm process that serves this page.

export const trouble = "the program that serves this page does not answer; start robotsvm serve again, and what you typed stays";

/** There is nothing to load. @type {(signal: AbortSignal, isAlive: () => void) => Promise<void>} */
export const load = async () => {};

/** @returns {import("./channel.js").Send} */
export function connect() {
  return async (question, hung, outdated) => {
    const body = new Blob([question]); // which Chromium hands over faster than a string
    const response = await fetch("answer", { method: "POST", body, signal: AbortSignal.any([hung, outdated]) });
    return response.text();
  };
}
