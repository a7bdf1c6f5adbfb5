// The engine is the robotsvm process that serves this page.

export const trouble = "the program that serves this page does not answer; start robotsvm serve again, and what you typed stays";

/** There is nothing to load. @type {(signal: AbortSignal, isAlive: () => void) => Promise<void>} */
export const load = async () => {};

/** Returns a function from a question to its answer, both JSON. @returns {(question: string, signal: AbortSignal) => Promise<string>} */
export function connect() {
  return async (question, signal) => {
    const response = await fetch("answer", { method: "POST", body: question, signal });
    return response.text();
  };
}
