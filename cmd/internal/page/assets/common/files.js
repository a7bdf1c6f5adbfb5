// Files on their way into the page and out of it.

import { Channel } from "./channel.js";
import { element, find } from "./dom.js";

/** @import { Answer } from "./channel.js" */

const maxOpenedBytes = 5 << 20; // enough to see that a file is past the engine's limit

/** The texts that the user has outside the page, so that leaving it loses nothing. @type {Set<string>} */
export const saved = new Set();

/**
 * Returns a function that reads a file. Its result is undefined if a later call has overtaken it.
 * @returns {(file: File) => Promise<Answer | undefined>}
 */
export function reader() {
  const channel = new Channel();
  /** @type {File} */
  let latest;
  return async (file) => {
    latest = file;
    const bytes = await file.slice(0, maxOpenedBytes).arrayBuffer().catch(() => undefined);
    if (file !== latest) return undefined;
    if (!bytes) return { refused: [{ line: 0, cause: "the browser could not read it", mend: "choose it again" }] };
    const answer = await channel.ask({ op: "open", file: base64(new Uint8Array(bytes)) });
    return file === latest ? answer : undefined;
  };
}

/** @param {Uint8Array} bytes */
function base64(bytes) {
  let binary = "";
  for (let i = 0; i < bytes.length; i += 1 << 14) binary += String.fromCharCode(...bytes.subarray(i, i + (1 << 14)));
  return btoa(binary);
}

/**
 * Gives the buttons Copy and Download of a card their work. Returns a function that
 * offers a text; the buttons act on nothing else, and are off while it is blank.
 * @param {HTMLElement} card
 * @param {() => void} onSaved
 */
export function outlet(card, onSaved = () => {}) {
  const [copy, download] = [".copy", ".download"].map((selector) => find(selector, HTMLButtonElement, card));
  const status = find(".saved", HTMLElement, card);
  let offered = "";
  /** @type {(text: string, message: string) => void} */
  const done = (text, message) => {
    saved.add(text);
    if (text !== offered) return;
    onSaved();
    status.textContent = message;
  };
  copy.onclick = async () => {
    const text = offered;
    try {
      await navigator.clipboard.writeText(text);
      done(text, "Copied.");
    } catch {
      status.textContent = "The browser would not copy it. Select the text and copy that, or download it.";
    }
  };
  download.onclick = () => {
    const anchor = element("a", "");
    anchor.href = URL.createObjectURL(new Blob([offered], { type: "text/plain" }));
    anchor.download = "robots.txt";
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
    done(offered, "");
  };
  return (/** @type {string} */ text) => {
    if (text !== offered) status.textContent = "";
    offered = text;
    copy.disabled = download.disabled = !/\S/.test(text);
  };
}
