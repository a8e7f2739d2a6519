// Loads the static page's solver, which is compressed. `build.js` puts this in the place of `lib/compile.js`.

import { download } from "../lib/download.js";
import { newGlue } from "./unpack.js";

/** @type {() => Promise<WebAssembly.Module>} */
export async function compile() {
  const [unpacker, packed] = await Promise.all(
    ["unpack.wasm", "fewest.wasm.lz"].map((name) => download(new URL(name, import.meta.url))),
  );
  const glue = newGlue();
  glue.initSync({ module: await WebAssembly.compile(unpacker) });
  return WebAssembly.compile(glue.unpack(packed));
}
