// Speaks the protocol of docs/engines.md for the npm package robots-parser.
"use strict";

const { createInterface } = require("node:readline");
const robotsParser = require("robots-parser");
const { version } = require("robots-parser/package.json");

/** @typedef {{token: string, robots: Buffer}} File */
/** @typedef {{file: number, url: string}} Question */

const decoder = new TextDecoder(); // as Response.text() decodes

/**
 * @param {File} file
 * @returns {(url: string) => boolean}
 */
function read({ token, robots }) {
  const parsed = robotsParser("https://example.com/robots.txt", decoder.decode(robots));
  return (url) => parsed.isAllowed(url, token) === true;
}

/**
 * @param {File[]} files
 * @param {Question[]} questions
 * @param {string} loop
 * @param {number} laps
 * @returns {string}
 */
function run(files, questions, loop, laps) {
  const rules = files.map(read);
  const lap = () => questions.map(({ file, url }) => (loop === "read" ? read(files[file]) : rules[file])(url));
  let answers = lap();
  const start = process.hrtime.bigint();
  for (let i = 0; i < laps; i++) {
    answers = lap();
  }
  return `${process.hrtime.bigint() - start} ${answers.map((allowed) => (allowed ? "+" : "-")).join("")}`;
}

/** @type {File[]} */
const files = [];
/** @type {Question[]} */
const questions = [];

console.log(`engine 1 robots-parser-${version}`);
createInterface({ input: process.stdin }).on("line", (line) => {
  const [verb, first, ...rest] = line.split(" ");
  if (verb === "file") {
    files.push({ token: first, robots: Buffer.from(rest[0], "hex") });
  } else if (verb === "url") {
    questions.push({ file: Number(first), url: rest.join(" ") });
  } else {
    console.log(run(files.splice(0), questions.splice(0), verb, Number(first)));
  }
});
