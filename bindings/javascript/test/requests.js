// Requests of every kind, whose replies depend on no clock. With 32-bit addresses they must get the native replies.

const CAR_PARK = "BBoooHDooGoHDAAGoIDooGoIEoooCCEoFFFo";
const LETTERS = { kind: "permutation", start: "dcba", goal: "abcd", moves: { swap: "2 1 3 4", turn: "2 3 4 1" } };
const CUBE_SCRAMBLE = "R U2 F' L D B2 R' U F";

/** @type {[route: string, request: Record<string, unknown>][]} */
export const REQUESTS = [
  ["solve", { puzzle: "floyd", all: true, steps: true }],
  ["solve", { puzzle: "floyd", slack: 2, count: true, heuristic: "manhattan" }],
  ["solve", { puzzle: "floyd", tolerance: 3, notation: "tile" }],
  ["solve", { puzzle: "floyd", max_length: 10 }],
  ["solve", { puzzle: "2 1/3 0", goal: "1 2/3 0", explain: true }],
  ["solve", { puzzle: "13 6 8 12/15 14 0 10/11 7 4 5/9 1 3 2" }],
  ["solve", { puzzle: "tiles:5x5", scramble: "D D R R U L D D R R U U L D", metric: "push" }],
  ["solve", { puzzle: "tiles:3x3", batch: "1 2 3/4 5 6/7 0 8\n1 2 3/4 0 6/7 5 8\n", entry: 1 }],
  ["solve", { puzzle: "klotski", count: true }],
  ["solve", { puzzle: "klotski", metric: "step", count: true }],
  ["solve", { puzzle: "century" }],
  ["solve", { puzzle: "mas-puzzle" }],
  ["solve", { puzzle: "store:4x4" }],
  ["solve", { puzzle: CAR_PARK, exit: "A" }],
  ["solve", { puzzle: "flamingoes" }],
  ["solve", { puzzle: LETTERS, words: "badc\ncdab", limit: 3 }],
  ["solve", { puzzle: "foxhole:H9" }],
  ["solve", { puzzle: "pancake:12", start: "7 12 3 9 1 11 5 8 2 10 4 6", count: true }],
  ["solve", { puzzle: "cube:2", scramble: "R U2 F' R2 U F R' U' F2", count: true }],
  ["solve", { puzzle: "cube:3", scramble: CUBE_SCRAMBLE }],
  ["solve", { puzzle: "cube:3", scramble: CUBE_SCRAMBLE, goal: "cross", all: true }],
  ["solve", { puzzle: "cube:3", scramble: CUBE_SCRAMBLE, goal: "<U,D,R2,L2,F2,B2>" }],
  ["solve", { puzzle: "cube:3", scramble: "U R U R' U R U2 R' U2", moves: "R,U", adjust: "U" }],
  ["solve", { puzzle: "pyraminx", scramble: "U L' R B' U' L R'" }],
  ["solve", { puzzle: "megaminx", scramble: "U R2 F' L" }],
  ["check", { puzzle: "floyd", solution: "D R R" }],
  ["check", { puzzle: "floyd", solution: "U" }],
  ["check", { puzzle: "cube:4", scramble: "R U", solution: "U' R'" }],
  ["moves", { puzzle: "klotski" }],
  ["moves", { puzzle: "skewb", scramble: "R", solution: "R'" }],
  ["show", { puzzle: "cube:5" }],
  ["show", { puzzle: LETTERS }],
  ...["tiles:30x30", "cube:3", "cube:4", "megaminx", "klotski", "topspin:20", "burnt-pancake:40", CAR_PARK].map(
    (puzzle) => /** @type {[string, {}]} */ (["scramble", { puzzle, seed: 2 ** 40 + 1 }]),
  ),
  ["scramble", { puzzle: "tiles:3x3", distance: 31, seed: 1 }],
  ["scramble", { puzzle: "tiles:4x4", distance: "8-10", seed: 1 }],
  ["scramble", { puzzle: "klotski", distance: 40, seed: 1 }],
  ["explore", { puzzle: "floyd" }],
  ["explore", { puzzle: "klotski", hardest: true, limit: 5 }],
  ["explore", { puzzle: "burnt-pancake:6", limit: 3 }],
  [
    "explore",
    { puzzle: { kind: "blocks", start: "A B ./A . .", goal: "? A ?/? A ?" }, hardest: true, all_layouts: true },
  ],
];
