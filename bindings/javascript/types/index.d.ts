/** A tile's number or a piece's label. `null` is an empty cell. */
export type Cell = number | string | null;
/** Text such as `1 2/0 3`, the cells in reading order, the rows, or a KPuzzle's pattern. */
export type Position = string | ArrayLike<Cell> | readonly ArrayLike<Cell>[] | object;
/** Names of moves, with spaces between them or as an array. */
export type Moves = string | readonly string[];

/** A puzzle, and what to change in it. Each field means what the command's option of that name does. */
export interface PuzzleRequest {
  /** A name of the catalog such as `klotski`, a board, a file's text, a puzzle file's keys, or a KPuzzle. */
  puzzle: string | Position;
  /** A position, in the place of the puzzle's own start. */
  start?: Position;
  /** Moves, which are made on the solved puzzle to give the start. */
  scramble?: Moves;
  /** The text of a file of starts. */
  batch?: string;
  /** Which start of the `batch` to take, counted from 0. */
  entry?: number;
  /** A position, the name of a goal, or a subgroup such as `<U,D,R2>`. */
  goal?: Position;
  /** `english`, or the text of a word list. Any of its words is a goal. */
  words?: string;
  /** The block that must reach the right edge. */
  exit?: string;
  /** How many places may differ from the goal. */
  tolerance?: number;
  /** What counts as one move. */
  metric?: string;
  /** The only moves that may be used, such as `R,U`. The moves to make are the `solution`. */
  moves?: string;
  /** The moves that are free before and after a solution. */
  adjust?: string;
  /** How moves are written. */
  notation?: string;
}

export interface SolveRequest extends PuzzleRequest {
  /** Lists the shortest solutions, up to `limit`, and counts them. */
  all?: boolean;
  /** Counts the shortest solutions. */
  count?: boolean;
  /** How many solutions to list, at most 1,000. */
  limit?: number;
  /** Lists the different solutions that are at most so many moves longer than the shortest. */
  slack?: number;
  /** A good solution will do, with no proof that it is shortest. With `time`, it is improved for so long. */
  quick?: boolean;
  /** Only solutions of at most so many moves count. */
  max_length?: number;
  /** Gives each solution its `positions`. */
  steps?: boolean;
  /** Gives the answer an `explanation`. */
  explain?: boolean;
  /** The one heuristic to use, such as `manhattan`. */
  heuristic?: string;
  /** A limit in seconds. By default there is none. */
  time?: number;
}

export interface MovesRequest extends PuzzleRequest {
  /** The moves to make from the start. By default there are none. */
  solution?: Moves;
}

export interface ScrambleRequest extends PuzzleRequest {
  /** The same seed gives the same position. Without one, each call gives a new position. */
  seed?: number;
  /** The moves in the position's shortest solution: a number, or a range such as `"10-15"`. */
  distance?: number | string;
  /** A limit in seconds. By default there is none. */
  time?: number;
}

export interface ExploreRequest extends PuzzleRequest {
  /** Counts the distances to the goal, in place of those from the start. */
  hardest?: boolean;
  /** With `hardest`, takes in every way to lay the pieces on the board. */
  all_layouts?: boolean;
  /** How many of the farthest positions to list, at most 1,000. */
  limit?: number;
  /** A limit in seconds. By default there is none. */
  time?: number;
}

export interface Solution {
  /** The moves, with spaces between them. */
  moves: string;
  /** The position that they reach. */
  end: string;
  /** With `slack`, its own number of moves. */
  length?: number;
  /** With `adjust`, the free moves that come first. */
  before?: string;
  /** With `adjust`, the free moves that come last. */
  after?: string;
  /** With `steps`, the positions before and after each move. */
  positions?: string[];
}

export interface Answer {
  /** `feasible` is solved but not proved shortest, and `unknown` was stopped by a limit. */
  status: "optimal" | "feasible" | "impossible" | "unknown";
  metric: string;
  tolerance?: number;
  /** The block that had to reach the right edge. */
  exit?: string;
  /** The number of moves in a solution, if there is one. */
  length?: number;
  /** The shortest length that has not been ruled out. */
  lower_bound?: number;
  solutions: Solution[];
  /** The number of solutions in decimal digits, since it may be too large for a `number`. */
  count?: string;
  /** Why there is no solution, or what stopped the search. */
  reason?: string;
  explanation?: string[];
  stats: { expanded: number; seconds: number; table_seconds: number; engine: string };
}

export interface Verdict {
  legal: boolean;
  solved: boolean;
  /** How many of the moves could be made. */
  length: number;
  /** The position that they reach. */
  end: string;
  /** Why it is not solved. */
  reason?: string;
}

export interface Move {
  name: string;
  /** For each piece that it moves, the cells or places that the piece passes, numbered from 0 in reading order. */
  routes: number[][];
  /** For each of those pieces, how far it is twisted. */
  twists: number[];
}

export interface Turn {
  /** The position after the moves of the request. */
  end: string;
  solved: boolean;
  /** The moves that may be made from there. */
  moves: Move[];
}

export interface Scramble {
  position: string;
  /** If a distance was asked for, the moves in this position's shortest solution. */
  distance?: number;
  /** If a distance was asked for, whether every such position had the same chance. */
  uniform?: boolean;
}

export interface PuzzleFile {
  /** The puzzle as the text of a puzzle file. */
  file: string;
  warnings: string[];
}

export interface Census {
  /** The number of positions at each distance. */
  layers: number[];
  positions: number;
  /** With `all_layouts`, how many layouts there are. */
  layouts?: number;
  /** The greatest distance that was counted. */
  depth: number;
  complete: boolean;
  /** Positions of the last layer. It is empty unless the census is complete. */
  farthest: string[];
  farthest_complete: boolean;
  metric: string;
  /** What stopped the census or cut its list short, or why no goal can be reached. */
  reason?: string;
}

export interface CatalogEntry {
  name: string;
  about: string;
}

export interface Progress {
  /** A line for a person, such as `between 28 and 34 moves; searching`. */
  text: string;
  /** The shortest length that has not been ruled out. */
  lower_bound: number;
  /** The moves in the best solution so far. */
  length: number | null;
}

export interface Options {
  /** The limit in bytes. The default is 256 MiB, and more than 2 GiB counts as 2 GiB. */
  memory?: number;
  /** Is called whenever the search has news. If it throws, the search ends, and the call fails with that error. */
  onProgress?: (progress: Progress) => void;
}

export interface SolveOptions extends Options {
  /** How many more starts of this puzzle you are about to solve. Tables that they will all use are then built sooner. */
  laterStarts?: number;
}

/** The request is at fault, or no scramble was found within its limits. The `message` is a sentence for a person. */
export class Refusal extends Error {
  private constructor();
  /** The field of the request that is at fault, if one is known. */
  field: string | undefined;
  /** The line of that field's text, or else of the puzzle's, counted from 1. */
  line: number | undefined;
}

/** Finds the shortest solutions, or the reason why there are none. A search that meets a limit is an answer too. */
export function solve(request: SolveRequest, options?: SolveOptions): Answer;
/** Says whether the moves of `solution` solve the puzzle. */
export function check(request: MovesRequest & { solution: Moves }): Verdict;
/** Makes the moves of `solution`, and lists the legal moves from there. */
export function moves(request: MovesRequest): Turn;
/** Draws a random position that can be solved. */
export function scramble(request: ScrambleRequest, options?: Options): Scramble;
/** Writes the puzzle as a puzzle file. */
export function show(request: PuzzleRequest): PuzzleFile;
/** Counts the positions at each distance, and lists the farthest. */
export function explore(request: ExploreRequest, options?: Options): Census;
/** Lists the built-in puzzles. */
export function list(): CatalogEntry[];
/** Drops the tables that are kept from call to call, so that their memory can be collected. */
export function reset(): void;
