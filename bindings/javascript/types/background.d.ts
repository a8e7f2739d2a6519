import type {
  Answer,
  Census,
  ExploreRequest,
  Options,
  Scramble,
  ScrambleRequest,
  SolveOptions,
  SolveRequest,
} from "./index.js";

export { Refusal } from "./index.js";

export interface BackgroundOptions extends Options {
  /** Ends the call, which then fails with the signal's reason. If it was under way, the worker's tables are lost. */
  signal?: AbortSignal;
}

/** Finds the shortest solutions in a worker. Calls are answered one at a time, in order. */
export function solve(request: SolveRequest, options?: SolveOptions & BackgroundOptions): Promise<Answer>;
/** Draws a random position that can be solved, in the same worker. */
export function scramble(request: ScrambleRequest, options?: BackgroundOptions): Promise<Scramble>;
/** Counts the positions at each distance, in the same worker. */
export function explore(request: ExploreRequest, options?: BackgroundOptions): Promise<Census>;
/** Ends the worker, which frees its memory. Calls that have no answer yet fail with an `AbortError`. */
export function reset(): void;
