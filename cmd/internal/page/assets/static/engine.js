// The engine is WebAssembly, in workers so that typing never waits for it.

export const trouble = "the engine did not load or has stopped; the connection may be down, or the site may lack a whole robotsvm.wasm or one of its scripts";

/** Each worker runs the same one. @type {WebAssembly.Module} */
let engine;

/** @type {RequestCache} */
let cache = "default";

/**
 * @param {AbortSignal} signal
 * @param {() => void} isAlive is called as bytes arrive
 */
export async function load(signal, isAlive) {
  const request = fetch("robotsvm.wasm", { signal, cache });
  cache = "reload"; // a second try must not get the same broken copy
  const watcher = new TransformStream({
    transform(chunk, stream) {
      isAlive();
      stream.enqueue(chunk);
    },
  });
  // The media type is set here, so that the host need not know it.
  const code = new Response((await request).body?.pipeThrough(watcher), { headers: { "Content-Type": "application/wasm" } });
  engine = await WebAssembly.compileStreaming(code);
}

/** Returns a function from a question to its answer, both JSON. It takes one at a time. @returns {(question: string, signal: AbortSignal) => Promise<string>} */
export function connect() {
  /** @type {Worker | undefined} */
  let idle;
  return (question, signal) =>
    new Promise((resolve, reject) => {
      const worker = idle ?? new Worker("worker.js");
      const fail = () => {
        worker.terminate(); // the only way to stop Go
        reject(new Error(trouble));
      };
      signal.onabort = worker.onerror = fail;
      worker.onmessage = ({ data }) => {
        if (typeof data !== "string") return fail();
        signal.onabort = null;
        idle = worker;
        resolve(data);
      };
      worker.postMessage({ engine: idle ? undefined : engine, question });
      idle = undefined;
    });
}
