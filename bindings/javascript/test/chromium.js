// Runs a page in Chromium, for the tests and the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { json } from "node:stream/consumers";

/** @import { AddressInfo } from "node:net" */

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-dev-shm-usage",
  "--no-first-run",
  // The rest keep the browser from reaching anything but the page's host.
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // Chromium will not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
/** It ends a run that would hang, and measures nothing. */
const PATIENCE = 600_000;
/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".js": "text/javascript" };

/**
 * Serves `folder`, imports its `script` in a page, and gives what that module's `run` returns for `input`.
 * @type {(folder: string, script: string, input?: unknown) => Promise<any>}
 */
export async function inChromium(folder, script, input = null) {
  const page = `<!doctype html><link rel="icon" href="data:,"><script type="module">
    const outcome = await Promise.all([import("./${script}"), fetch("input").then((reply) => reply.json())])
      .then(([{ run }, input]) => run(input))
      .then((value) => ({ value }), (error) => ({ error: error.stack ?? String(error) }));
    fetch("outcome", { method: "POST", body: JSON.stringify(outcome) });
  </script>`;
  const server = createServer(async (request, response) => {
    // `URL` resolves each `..`, so no path leaves the folder.
    const path = new URL(request.url ?? "/", "http://127.0.0.1").pathname;
    if (path === "/") return response.setHeader("Content-Type", "text/html").end(page);
    if (path === "/input") return response.end(JSON.stringify(input));
    if (path === "/outcome") return server.emit("outcome", await json(request));
    const file = await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(file ? 200 : 404, { "Content-Type": MEDIA_TYPES[extname(path)] ?? "application/octet-stream" });
    return response.end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {AddressInfo} */ (server.address());
  const profile = mkdtempSync(join(tmpdir(), "fewest-chromium-"));
  const address = `http://127.0.0.1:${port}/`;
  const browser = spawn("chromium", [...FLAGS, `--user-data-dir=${profile}`, address], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  // Its other processes write to the profile for a while after it has ended. The pipe closes with the last of them.
  browser.stderr.resume();
  const ended = once(browser, "close");
  try {
    const [outcome] = await Promise.race([once(server, "outcome", { signal: AbortSignal.timeout(PATIENCE) }), ended]);
    if (typeof outcome !== "object" || !outcome) throw new Error("Chromium ended before the page had its outcome.");
    if (outcome.error) throw new Error(outcome.error);
    return outcome.value;
  } finally {
    browser.kill();
    await ended.catch(() => {});
    server.close().closeAllConnections();
    rmSync(profile, { recursive: true });
  }
}
