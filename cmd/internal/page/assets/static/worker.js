// A worker answers each question with a string, or with null if the engine has failed.

importScripts("wasm_exec.js");

/**
 * What wasm_exec.js and the engine define.
 * @typedef {{importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} Go
 * @typedef {{Go: new () => Go, robotsvmAsk(question: string): void, robotsvmCancel?(): void}} Defined
 */
const defined = /** @type {Defined} */ (/** @type {unknown} */ (self));

const fail = () => postMessage(null);

/** @param {MessageEvent<{engine?: WebAssembly.Module, question?: string}>} message the first has the engine; one with no question cancels */
onmessage = async ({ data: { engine, question } }) => {
  try {
    if (engine) {
      const go = new defined.Go();
      go.run(await WebAssembly.instantiate(engine, go.importObject)).then(fail, fail); // it ends only by a crash
    }
    if (question) defined.robotsvmAsk(question);
    else defined.robotsvmCancel?.();
  } catch {
    fail();
  }
};
