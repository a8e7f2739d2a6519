// `build.js` generates `unpack.js` from `unpack/src/lib.rs`. These are the types of what it exports.

export function newGlue(): {
  initSync(from: { module: WebAssembly.Module }): unknown;
  unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
};
