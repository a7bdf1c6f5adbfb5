// Lines in a text field.

/**
 * Returns the number of the line that holds an offset.
 * @param {string} text
 * @param {number} offset
 */
export function lineAt(text, offset) {
  let line = 1;
  for (let i = text.indexOf("\n"); i >= 0 && i < offset; i = text.indexOf("\n", i + 1)) line++;
  return line;
}

/**
 * Returns the height of a line in pixels. Browsers round the one in the style, each in
 * its own way, and that adds up over many lines; so it is measured where it can be.
 * @param {HTMLTextAreaElement} field
 * @param {number} lines
 */
export function lineHeight(field, lines = lineAt(field.value, Infinity)) {
  const style = getComputedStyle(field);
  if (field.scrollHeight <= field.clientHeight) return parseFloat(style.lineHeight);
  return (field.scrollHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom)) / lines;
}

/**
 * @param {HTMLTextAreaElement} field
 * @param {number} line
 */
function scrollToLine(field, line) {
  const height = lineHeight(field);
  const top = (line - 1) * height;
  if (top < field.scrollTop || top + 2 * height > field.scrollTop + field.clientHeight) field.scrollTop = top + height - field.clientHeight / 2;
}

/**
 * Gives a field another text, with what changed in view and the caret after it.
 * @param {HTMLTextAreaElement} field
 * @param {string} text
 */
export function setText(field, text) {
  const old = field.value;
  if (old === text) return;
  let start = 0;
  let end = text.length;
  while (start < end && old[start] === text[start]) start++;
  for (let i = old.length; i > start && end > start && old[i - 1] === text[end - 1]; i--) end--;
  const { scrollTop } = field;
  field.value = text;
  field.setSelectionRange(end, end);
  field.scrollTop = scrollTop;
  scrollToLine(field, lineAt(text, start));
}

/**
 * Puts the caret at a place in a field, and brings that into view. It selects nothing, which a key would delete.
 * @param {HTMLTextAreaElement} field
 * @param {{line: number, column?: number}} place
 * @param {MouseEvent} click
 */
export function goTo(field, { line, column = 1 }, click) {
  const above = field.value.split("\n", line);
  const before = [...(above.pop() ?? "").slice(0, 2 * column)].slice(0, column - 1).join("");
  const offset = [...above, before].join("\n").length;
  field.closest("details")?.setAttribute("open", "");
  field.setSelectionRange(offset, offset);
  field.focus({ preventScroll: true });
  if (column === 1) field.scrollLeft = 0;
  scrollToLine(field, line);
  field.scrollIntoView({ block: "nearest" });
  if (click.detail > 0) return;

  // A key pressed the link. If it repeats, it is not meant for the text.
  const guard = new AbortController();
  const { signal } = guard;
  field.addEventListener("keydown", (event) => (["Enter", " "].includes(event.key) ? event.preventDefault() : guard.abort()), { signal });
  for (const type of ["blur", "pointerdown"]) field.addEventListener(type, () => guard.abort(), { signal });
}
