// The engine is WebAssembly, in workers so that typing never waits for it.

/** Returns a function from a question to the promise of its answer, both JSON. It takes one at a time. */
export function connect() {
  let worker;
  return (question) =>
    new Promise((resolve, reject) => {
      const fail = (message) => {
        worker.terminate();
        worker = undefined;
        reject(new Error(message));
      };
      worker ??= new Worker("worker.js");
      worker.onmessage = ({ data }) => (data.error ? fail(data.error) : resolve(data.answer));
      worker.onerror = (event) => fail(event.message ?? "it did not load");
      worker.postMessage(question);
    });
}
