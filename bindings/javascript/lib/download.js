/**
 * A module is compiled from its bytes, since `compileStreaming` would refuse one whose host does not know its media type.
 * @type {(url: URL) => Promise<Uint8Array<ArrayBuffer>>}
 */
export async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} cannot be loaded: the status is ${response.status}.`);
  // A development server answers a request for a missing file with its page.
  if (response.headers.get("content-type")?.startsWith("text/html"))
    throw new Error(`${url} is missing: a page came in its place. In Vite, add "fewest" to optimizeDeps.exclude.`);
  return new Uint8Array(await response.arrayBuffer());
}
