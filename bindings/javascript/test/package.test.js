// The tarball of `npm pack`, installed outside the checkout. Run `npm install` and `cargo build` first.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inChromium } from "./chromium.js";
import { REQUESTS } from "./requests.js";

const PACKAGE = resolve(import.meta.dirname, "..");
const ROOT = resolve(PACKAGE, "../..");
const COMMAND = process.env.FEWEST_COMMAND ?? join(ROOT, "target/debug/fewest");
const MIB = 2 ** 20;

const project = mkdtempSync(join(tmpdir(), "fewest-user-"));
process.env.FEWEST_CACHE = join(project, "cache");
after(() => rmSync(project, { recursive: true }));

/** @type {(name: string, text: string) => void} */
const write = (name, text) => writeFileSync(join(project, name), text);
/** @type {(program: string, ...words: string[]) => string} */
const run = (program, ...words) => execFileSync(program, words, { cwd: project, encoding: "utf8" });
/** @type {(name: string) => string} */
const tool = (name) => join(PACKAGE, "node_modules/.bin", name);
/** @type {(code: string, ...flags: string[]) => any} what a new process of Node prints as JSON */
const inNode = (code, ...flags) =>
  JSON.parse(
    run(process.execPath, ...flags, "--input-type=module", "--eval", `import * as fewest from "fewest";${code}`),
  );

write("package.json", '{ "type": "module", "private": true }');
run("npm", "pack", "--loglevel=warn", PACKAGE);
run("npm", "install", "--offline", "--no-audit", ...readdirSync(project).filter((name) => name.endsWith(".tgz")));
write("entry.js", 'export * from "fewest";');
/** @type {typeof import("../types/index.js")} */
const fewest = await import(pathToFileURL(join(project, "entry.js")).href);

/** @type {(route: string, request: unknown, options?: unknown) => any} */
const ask = (route, request, options) => Reflect.get(fewest, route)(request, options);
/** How a search went depends on the clock. */
const timeless = (/** @type {object} */ reply) => ({ ...reply, stats: undefined });
const hardBoard = () => fewest.scramble({ puzzle: "tiles:7x7", seed: 1 }).position;

test("the package has Cargo's version, its licences and a README", () => {
  const installed = join(project, "node_modules/fewest");
  const { version } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  assert.equal(run(COMMAND, "--version").trim(), `fewest ${version}`);
  const licences = ["LICENSE-APACHE", "LICENSE-MIT", "LICENSE-WORDS"];
  assert.deepEqual(readdirSync(installed).sort(), [...licences, "README.md", "lib", "package.json", "types"]);
});

test("each function gives the native reply", async (context) => {
  const server = spawn(COMMAND, ["serve", "--port=0", "--quiet", "--threads=1", "--memory=4GB", "--time=1000"]);
  context.after(() => server.kill());
  const [address] = await once(createInterface(server.stdout), "line");
  assert.deepEqual(fewest.list(), await (await fetch(`${address}api/list`)).json());
  /** @type {(route: string, request: Record<string, unknown>) => Promise<object>} */
  const nativeReply = async (route, request) => {
    if (route === "scramble") {
      // The server gives a scramble only some seconds, so its reply would depend on the clock.
      const { puzzle, ...options } = request;
      const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
      return JSON.parse(run(COMMAND, "scramble", `${puzzle}`, "--json", "--memory=256MiB", ...flags));
    }
    // A call blocks this process, during which the server might close a connection that was kept.
    const post = { method: "POST", body: JSON.stringify(request), headers: { connection: "close" } };
    return (await fetch(`${address}api/${route}`, post)).json();
  };
  for (const [route, request] of REQUESTS) {
    const [body, expected] = [JSON.stringify(request), timeless(await nativeReply(route, request))];
    await context.test(`${route} ${body}`, () => assert.deepEqual(timeless(ask(route, request)), expected));
  }
});

test("the module's own vector code gives the native node counts", () => {
  const start = "13 6 8 12/15 14 0 10/11 7 4 5/9 1 3 2";
  for (const { puzzle, heuristic } of [{ puzzle: start, heuristic: "additive-5-5-5" }, { puzzle: "klotski" }]) {
    fewest.reset();
    const flags = ["--json", "--threads=1", ...(heuristic ? [`--heuristic=${heuristic}`] : [])];
    const native = JSON.parse(run(COMMAND, "solve", puzzle, ...flags));
    assert.equal(fewest.solve({ puzzle, heuristic }).stats.expanded, native.stats.expanded, puzzle);
  }
});

test("a batch that is foreseen expands fewer nodes", () => {
  const starts = Array.from({ length: 10 }, (_, seed) => fewest.scramble({ puzzle: "tiles:4x4", seed }).position);
  const [alone, foreseen] = [0, 1000].map((laterStarts) => {
    fewest.reset();
    return starts.reduce((nodes, puzzle) => nodes + fewest.solve({ puzzle }, { laterStarts }).stats.expanded, 0);
  });
  assert.ok(foreseen < alone, `${foreseen} and ${alone}`);
});

test("quick solutions are solutions", () => {
  for (const puzzle of ["tiles:12x12", "cube:3", "cube:4", "topspin:20", "lrx:30", "pancake:60"]) {
    const start = fewest.scramble({ puzzle, seed: 3 }).position;
    const [{ moves }] = fewest.solve({ puzzle, start, quick: true }).solutions;
    assert.ok(fewest.check({ puzzle, start, solution: moves }).solved, puzzle);
  }
});

test("a refusal names its field and line", () => {
  assert.throws(() => fewest.check({ puzzle: "floyd", solution: "D Q" }), { name: "Refusal", field: "solution" });
  assert.throws(() => fewest.show({ puzzle: "kind = 'tiles'\nstrat = 'AB.'" }), { line: 2, message: /`start`/ });
  assert.throws(() => fewest.solve({ puzzle: "floyd", max_length: Number.NaN }), { field: "max_length" });
  assert.throws(() => ask("solve", { puzzle: "floyd", quik: true }), fewest.Refusal);
  assert.throws(() => ask("solve", "floyd"), { name: "TypeError", message: /A request is an object/ });
  assert.throws(() => ask("solve", { puzzle: "floyd" }, { time: 1 }), { name: "TypeError", message: /`time`/ });
  assert.throws(() => ask("solve", { puzzle: "floyd" }, { memory: "1GB" }), { name: "TypeError", message: /bytes/ });
});

test("arrays and objects give what their text gives", () => {
  const text = "1 2 3/4 0 6/7 5 8";
  const expected = timeless(fewest.solve({ puzzle: text }));
  const rows = text.split("/").map((row) => row.split(" ").map(Number));
  for (const board of [rows, rows.flat(), Uint8Array.from(rows.flat()), rows.flat().map((tile) => tile || null)]) {
    assert.deepEqual(timeless(fewest.solve({ puzzle: board })), expected);
    assert.deepEqual(timeless(fewest.solve({ puzzle: "tiles:3x3", start: board })), expected);
  }
  assert.equal(fewest.solve({ puzzle: [["A", "B", null]], goal: [[null, "A", "B"]] }).length, 2);
  assert.equal(fewest.solve({ puzzle: { kind: "tiles", start: "A.", goal: ".A", name: null } }).length, 1);
  assert.ok(fewest.check({ puzzle: "cube:2", scramble: ["R", "U"], solution: ["U'", "R'"] }).solved);

  const orientation = [0, 0, 0];
  const puzzle = {
    orbits: [{ orbitName: "P", numPieces: 3, numOrientations: 1 }],
    defaultPattern: { P: { pieces: [0, 1, 2], orientation } },
    moves: { R: { P: { permutation: [1, 2, 0], orientationDelta: orientation } } },
  };
  assert.equal(fewest.solve({ puzzle, start: { P: { pieces: [1, 2, 0], orientation } } }).length, 1);
});

test("a value of the wrong kind is refused by its field", () => {
  for (const [field, value] of Object.entries({
    seed: 0.5,
    time: "5",
    start: ["1 2", "0 3"],
    puzzle: Buffer.from("1"),
  }))
    assert.throws(() => ask("scramble", { puzzle: "tiles:2x2", [field]: value }), { name: "Refusal", field });
  assert.throws(() => ask("check", { puzzle: "floyd", moves: "D R" }), { name: "Refusal", field: "solution" });
});

test("a scramble without a seed differs from one process to the next", () => {
  const draw = () =>
    inNode(`const puzzle = "tiles:5x5";
      console.log(JSON.stringify([{ puzzle }, { puzzle, distance: 20 }].map((one) => fewest.scramble(one).position)));`);
  assert.equal(new Set([...draw(), ...draw()]).size, 4);
});

test("progress is reported, and an error in its listener ends the search and no more", () => {
  /** @type {number[]} */
  const bounds = [];
  fewest.solve({ puzzle: "klotski" }, { onProgress: ({ lower_bound }) => bounds.push(lower_bound) });
  assert.ok(bounds.some((bound) => bound > 40) && bounds.every((bound) => bound <= 81), `${bounds}`);

  const enough = new Error("enough");
  /** @param {import("../types/index.js").Progress} progress */
  const onProgress = ({ length, text }) => {
    if (length && text.includes("between")) throw enough;
  };
  assert.throws(() => fewest.solve({ puzzle: hardBoard() }, { onProgress }), enough);
  assert.throws(() => fewest.solve({ puzzle: "klotski" }, { onProgress: fewest.list }), /within `onProgress`/);
  assert.equal(fewest.solve({ puzzle: "floyd" }).length, 30);
});

test("a limit of time or memory is an answer, and the module keeps near its memory", () => {
  assert.match(fewest.solve({ puzzle: hardBoard(), time: 0.2 }).reason ?? "", /time limit of 0.2 s/);
  const code = `console.log(JSON.stringify(fewest.explore({ puzzle: "climb12" }, { memory: ${32 * MIB} })))`;
  assert.match(inNode(code, `--wasm-max-mem-pages=${(64 * MIB) / 2 ** 16}`).reason, /memory limit of 32 MiB/);
});

test("a trap gives a clear error, and later calls are answered", () => {
  const code = `let message;
    try {
      fewest.show({ puzzle: "#".repeat(${32 * MIB}) });
    } catch (error) {
      message = error.message;
    }
    console.log(JSON.stringify([message, fewest.solve({ puzzle: "klotski" }).length]));`;
  const [message, length] = inNode(code, `--wasm-max-mem-pages=${(32 * MIB) / 2 ** 16}`);
  assert.match(message, /ran out of memory/);
  assert.equal(length, 81);
});

/** @type {(text: string) => string} the compiler's complaints */
function typeErrors(text) {
  write("user.ts", `import * as fewest from "fewest";\n${text}`);
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "user.ts"];
  const { stdout, status } = spawnSync(tool("tsc"), flags, { cwd: project, encoding: "utf8" });
  assert.equal(status === 0, stdout === "", stdout);
  return stdout;
}

test("the types admit real requests and replies, and know every field of a request", () => {
  const exchanges = REQUESTS.map(([route, request]) => {
    const reply = JSON.stringify(ask(route, request));
    return `{ let reply = fewest.${route}(${JSON.stringify(request)}); reply = ${reply}; }`;
  });
  // The refusal of an unknown field lists those that there are.
  let fields = "";
  assert.throws(
    () => ask("solve", { unknown: 0 }),
    (/** @type {Error} */ { message }) => {
      fields = [...message.matchAll(/`(\w+)`/g)]
        .slice(1)
        .map(([, name]) => `${name}: 0`)
        .join();
      return true;
    },
  );
  const program = `import { solve } from "fewest/background";
    const later: Promise<fewest.Answer> = solve({ puzzle: "floyd" }, { signal: AbortSignal.timeout(1) });
    const line = (error: unknown): number | undefined => (error instanceof fewest.Refusal ? error.line : 0);
    type Any = fewest.SolveRequest & fewest.MovesRequest & fewest.ScrambleRequest & fewest.ExploreRequest;
    const fields: Record<keyof Any, 0> = { ${fields} };
    const catalog: ReturnType<typeof fewest.list> = ${JSON.stringify(fewest.list())};
    ${exchanges.join("\n")}`;
  assert.equal(typeErrors(program), "");
});

test("the types refuse a wrong program", () => {
  const lines = [
    'fewest.solve({ puzzle: "floyd", quik: true });',
    'fewest.solve({ start: "1 2/0 3" });',
    'const count: number | undefined = fewest.solve({ puzzle: "floyd" }).count;',
    'fewest.check({ puzzle: "floyd", solution: "" }).status;',
  ];
  assert.deepEqual(typeErrors(lines.join("\n")).match(/(?<=^user\.ts\()\d+/gm), ["2", "3", "4", "5"]);
});

/** @type {(main: string, background: string) => string} a page's script, which imports the two entries so */
const pageScript = (main, background) => `import * as fewest from "${main}";
  import * as background from "${background}";
  export async function run(hard) {
    const start = fewest.scramble({ puzzle: "tiles:3x3", distance: 12 }).position;
    const [{ moves }] = fewest.solve({ puzzle: start }).solutions;
    const stop = new AbortController();
    const onProgress = ({ length }) => length && stop.abort();
    const stopped = background.solve({ puzzle: hard }, { signal: stop.signal, onProgress }).catch((error) => error.name);
    const waiting = background.solve({ puzzle: "klotski" });
    return {
      verdict: fewest.check({ puzzle: start, solution: moves }),
      legal: fewest.moves({ puzzle: "floyd" }).moves.map(({ name }) => name).sort(),
      stopped: await stopped,
      length: (await waiting).length,
      isRefused: await background.explore({ puzzle: "no such" }).catch((error) => error instanceof fewest.Refusal),
    };
  }`;
const PAGE_OUTCOME = {
  verdict: { legal: true, solved: true, length: 12, end: "1 2 3/4 5 6/7 8 0" },
  legal: ["D", "R"],
  stopped: "AbortError",
  length: 81,
  isRefused: true,
};

test("it works in Chromium as plain modules", async () => {
  write("plain.js", pageScript("./node_modules/fewest/lib/index.js", "./node_modules/fewest/lib/background.js"));
  assert.deepEqual(await inChromium(project, "plain.js", hardBoard()), PAGE_OUTCOME);
});

test("it works in Chromium through a bundler", async () => {
  write("bundled.js", pageScript("fewest", "fewest/background"));
  const options = { input: "bundled.js", preserveEntrySignatures: "strict", output: { entryFileNames: "bundled.js" } };
  write("vite.config.js", `export default ${JSON.stringify({ build: { rolldownOptions: options } })};`);
  run(tool("vite"), "build", "--logLevel=warn");
  assert.deepEqual(await inChromium(join(project, "dist"), "bundled.js", hardBoard()), PAGE_OUTCOME);
});

test("the examples of the README and the manual print what they say", () => {
  for (const page of [join(PACKAGE, "README.md"), join(ROOT, "docs/javascript.md")]) {
    const blocks = [...readFileSync(page, "utf8").matchAll(/```js\n(import [^\n]* from "fewest";.*?)```/gs)];
    assert.ok(blocks.length, page);
    for (const [, code] of blocks) {
      const said = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
      assert.equal(run(process.execPath, "--input-type=module", "--eval", code), said.join(""));
    }
  }
});
