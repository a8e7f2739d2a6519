// Loads the WebAssembly module from beside this file.

import { download } from "./download.js";

/** @type {() => Promise<WebAssembly.Module>} */
export async function compile() {
  const url = new URL("./fewest.wasm", import.meta.url);
  // Node cannot fetch a file. An import of its file system would make bundlers look for one in the browser.
  if (url.protocol === "file:") {
    const { readFile } = Reflect.get(globalThis, "process").getBuiltinModule("node:fs/promises");
    return WebAssembly.compile(await readFile(url));
  }
  return WebAssembly.compile(await download(url));
}
