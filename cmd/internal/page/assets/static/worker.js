// A worker answers each question with a string, or with null if the engine has failed.

importScripts("wasm_exec.js");

/** What wasm_exec.js and the engine define. */
const defined = /** @type {{Go: new () => {importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): void}, robotsvmAnswer(question: string): string}} */ (
  /** @type {unknown} */ (self)
);

/** @param {MessageEvent<{engine?: WebAssembly.Module, question: string}>} message the first has the engine */
onmessage = async ({ data: { engine, question } }) => {
  try {
    if (engine) {
      const go = new defined.Go();
      go.run(await WebAssembly.instantiate(engine, go.importObject));
    }
    postMessage(defined.robotsvmAnswer(question));
  } catch {
    postMessage(null);
  }
};
