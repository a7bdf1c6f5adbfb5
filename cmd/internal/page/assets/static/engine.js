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

/** @returns {import("./channel.js").Send} */
export function connect() {
  /** @type {Worker | undefined} */
  let idle;
  return (question, hung, outdated) =>
    new Promise((resolve, reject) => {
      const worker = idle ?? new Worker("worker.js");
      const fail = () => {
        worker.terminate();
        reject(new Error(trouble));
      };
      hung.onabort = worker.onerror = fail;
      outdated.onabort = () => worker.postMessage({}); // Chromium lets a busy worker that is terminated run on for seconds
      worker.onmessage = ({ data }) => {
        if (typeof data !== "string") return fail();
        outdated.onabort = null;
        idle = worker;
        resolve(data);
      };
      worker.postMessage({ engine: idle ? undefined : engine, question });
      idle = undefined;
    });
}
