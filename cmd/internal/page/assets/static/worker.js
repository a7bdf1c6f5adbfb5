importScripts("wasm_exec.js");

const ready = (async () => {
  const go = new Go();
  // Not instantiateStreaming: that needs the host to know the file's media type.
  const code = await (await fetch("robotsvm.wasm")).arrayBuffer();
  go.run((await WebAssembly.instantiate(code, go.importObject)).instance);
})();

onmessage = async ({ data }) => {
  try {
    await ready;
    postMessage({ answer: robotsvmAnswer(data) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
