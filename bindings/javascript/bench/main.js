// Times the built package in a new Chromium, for the benchmark group `browser`.
// It reads the input of `page.js` as JSON, and prints that script's outcome.

import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import { inChromium } from "../test/chromium.js";

const outcome = await inChromium(resolve(import.meta.dirname, ".."), "bench/page.js", await json(process.stdin));
console.log(JSON.stringify(outcome));
