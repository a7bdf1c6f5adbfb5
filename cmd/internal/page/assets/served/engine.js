// The engine is the robotsvm process that serves this page.

/** Returns a function from a question to the promise of its answer, both JSON. */
export function connect() {
  return async (question) => {
    const response = await fetch("answer", { method: "POST", body: question });
    return response.text();
  };
}
