// `build.js` generates `glue.js` from `src/lib.rs`. These are the types of what it exports.

export interface Host {
  progress(news: string): boolean;
  panic(message: string): void;
}

export interface Instance {
  foresee(starts: number): void;
  call(path: string, request: string, memory: number, seconds: number): string;
}

export function newGlue(): {
  initSync(from: { module: WebAssembly.Module }): unknown;
  Engine: new (host: Host) => Instance;
  page_files(): string;
};
