// Builds the npm package or the static page. It needs Node, Rust, and Rust's library for wasm32-unknown-unknown.
//
//   node build.js package          puts the module and the licences in this folder, for `npm pack`
//   node build.js site [FOLDER]    writes the static page, by default to target/site

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";

const HERE = import.meta.dirname;
const ROOT = resolve(HERE, "../..");
const TARGET = "wasm32-unknown-unknown";
const RUST_FLAGS = [
  // A profile could say this of the dependencies only together with the macros, which then take a minute to optimise.
  "-Copt-level=s",
  // Every browser that can show the page has these instructions.
  "-Ctarget-feature=+simd128",
  // The default of 1 MiB is less than the stack of any native thread.
  `-Clink-arg=-zstack-size=${4 * 2 ** 20}`,
];
/** The licences of Fewest and of its word list, by the names that they are given. */
const LICENCES = {
  "LICENSE-MIT": "LICENSE-MIT",
  "LICENSE-APACHE": "LICENSE-APACHE",
  "LICENSE-WORDS": "src/puzzle/english/COPYRIGHT",
};
/** What the static page has beside the server's files, or in their place: by their folder in the site, the sources. */
const SITE_FILES = {
  page: ["site/transport.js"],
  lib: [
    ...["calls.js", "download.js", "engine.js", "glue.js", "queue.js", "worker.js"].map((name) => `lib/${name}`),
    ...["compile.js", "fewest.wasm.lz", "unpack.js", "unpack.wasm"].map((name) => `site/${name}`),
  ],
};

/** @type {(words: string[], env?: NodeJS.ProcessEnv) => string} */
const cargo = (words, env) =>
  execFileSync("cargo", words, { cwd: ROOT, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

const targetFolder = () => JSON.parse(cargo(["metadata", "--format-version=1", "--no-deps"])).target_directory;

/** @type {(...words: string[]) => string} */
const builder = (...words) => cargo(["run", "--locked", "--package=fewest-builder", "--", ...words]);

/** Writes the solver and its glue to `lib`, and the module that unpacks it and its glue to `site`. */
function buildModules() {
  // Cargo takes its flags from one place, and this one goes before a `RUSTFLAGS` that is meant for native code.
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: RUST_FLAGS.join("\x1f") };
  const packages = ["--package=fewest-wasm", "--package=fewest-unpack"];
  cargo(["build", "--locked", ...packages, "--profile=wasm", `--target=${TARGET}`], env);
  const compiled = join(targetFolder(), TARGET, "wasm");
  builder("bind", join(compiled, "fewest_wasm.wasm"), join(HERE, "lib/fewest.wasm"), join(HERE, "lib/glue.js"));
  builder("bind", join(compiled, "fewest_unpack.wasm"), join(HERE, "site/unpack.wasm"), join(HERE, "site/unpack.js"));
}

/** @param {string} folder */
function copyLicences(folder) {
  for (const [name, source] of Object.entries(LICENCES)) copyFileSync(join(ROOT, source), join(folder, name));
}

/**
 * The server's own files, which the module has from the library, with another transport and all that this needs.
 * @returns {Promise<Record<string, string | Buffer>>} by their paths in the site
 */
async function siteFiles() {
  const glue = (await import("./lib/glue.js")).newGlue();
  glue.initSync({ module: await (await import("./lib/compile.js")).compile() });
  const served = Object.entries(JSON.parse(glue.page_files()));
  return Object.fromEntries([
    ...served.map(([path, text]) => [path === "/" ? "index.html" : path.slice(1), text]),
    ...Object.entries(SITE_FILES).flatMap(([folder, sources]) =>
      sources.map((source) => [`${folder}/${basename(source)}`, readFileSync(join(HERE, source))]),
    ),
  ]);
}

/** @param {string} folder */
async function writeSite(folder) {
  builder("pack", join(HERE, "lib/fewest.wasm"), join(HERE, "site/fewest.wasm.lz"));
  let bytes = 0;
  for (const [path, content] of Object.entries(await siteFiles())) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    bytes += gzipSync(content).length;
  }
  copyLicences(folder);
  console.log(`${folder} has the page, which is ${bytes.toLocaleString("en")} bytes with gzip.`);
}

const [goal, ...folders] = process.argv.slice(2);
try {
  if (goal === "package" && !folders.length) {
    buildModules();
    copyLicences(HERE);
  } else if (goal === "site" && folders.length <= 1) {
    buildModules();
    await writeSite(resolve(folders[0] ?? join(targetFolder(), "site")));
  } else {
    throw new Error("usage: node build.js package | site [FOLDER]");
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
