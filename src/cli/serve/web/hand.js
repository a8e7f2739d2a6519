// Picks one of the legal moves by pointer or by keys.

import { endOf } from "../../../report/web/stage.js";

/** @typedef {import("../../../report/web/stage.js").Motion} Motion */
/** @typedef {import("../../../report/web/stage.js").Point} Point */
/** A way for the piece in one slot to go. @typedef {{motion: Motion, from: number, to: number, shift: Point}} Choice */

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowRight: [1, 0], ArrowLeft: [-1, 0] };
/** A shorter drag is a click. */
const SWIPE = 20;

/** @type {(choices: Choice[], point: Point) => Choice | undefined} */
const nearest = (choices, [x, y]) =>
  choices.toSorted(
    (one, other) => Math.hypot(one.shift[0] - x, one.shift[1] - y) - Math.hypot(other.shift[0] - x, other.shift[1] - y),
  )[0];

/** @type {(choice: Choice, way: Point) => boolean} */
const goesTowards = ({ shift }, [x, y]) => shift[0] * x + shift[1] * y > 0.6 * Math.hypot(...shift) * Math.hypot(x, y);

export class Hand {
  /** @type {Choice[]} */
  #choices = [];
  /** The slot of the piece that is picked. */
  #held = -1;
  #dots = document.createElementNS("http://www.w3.org/2000/svg", "g");

  /**
   * @param {import("../../../report/web/stage.js").Stage} stage
   * @param {(pick: () => Choice | undefined) => void} act Calls `pick` once earlier moves are made, and makes its move.
   * @param {(words: string) => void} say
   */
  constructor(stage, act, say) {
    this.stage = stage;
    this.act = act;
    this.say = say;
    stage.picture.append(this.#dots);
    stage.picture.onpointerdown = (event) => this.#grab(event);
  }

  /** @param {Motion[]} motions @param {number} held */
  offer(motions, held) {
    const { slots } = this.stage.setting;
    /** @type {Map<number, Choice>} */
    const choices = new Map();
    // Of the moves that take a piece to one place, that which disturbs the fewest others is meant.
    for (const motion of motions.toSorted((one, other) => one.routes.length - other.routes.length)) {
      for (const route of motion.routes) {
        const [from, to] = [route[0], endOf(route)];
        const shift = /** @type {Point} */ ([0, 1].map((axis) => slots[to][axis] - slots[from][axis]));
        if (!choices.has(from * slots.length + to)) choices.set(from * slots.length + to, { motion, from, to, shift });
      }
    }
    this.#choices = [...choices.values()];
    const [pieces, own] = [
      new Set(this.#choices.map(({ from }) => from)).size,
      this.#choices.filter(({ from }) => from === held),
    ];
    // With one empty cell, an arrow needs no piece to be picked.
    const isPlain = new Set(motions.map(({ routes }) => endOf(routes[0] ?? [0]))).size === 1 && pieces > 1;
    this.hold(isPlain || this.stage.setting.leaps || !own.length ? -1 : held);
  }

  /** Marks a piece, and where it can go. @param {number} slot @param {Choice[]} shown */
  hold(slot, shown = this.#choicesOf(slot)) {
    this.#held = slot;
    this.stage.picture.querySelector(".held")?.classList.remove("held");
    this.#dots.replaceChildren();
    if (slot < 0) return;
    const label = this.#mark(slot);
    const [x, y] = [Number(label?.getAttribute("x")), Number(label?.getAttribute("y")) - 14];
    for (const choice of shown) {
      const dot = document.createElementNS(this.#dots.namespaceURI, "circle");
      const [toX, toY] = this.stage.setting.slots[choice.to];
      for (const [name, value] of Object.entries({ class: "dot", cx: toX + x, cy: toY + y, r: 15 }))
        dot.setAttribute(name, `${value}`);
      dot.addEventListener("pointerdown", (event) => {
        event.stopPropagation();
        this.act(() => this.#choices.find((other) => other === choice));
      });
      this.#dots.append(dot);
    }
  }

  /** @param {Motion} motion */
  point(motion) {
    const choice = this.#choices.findLast((choice) => choice.motion === motion);
    if (choice && !this.stage.setting.leaps) this.hold(choice.from, [choice]);
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether the key has a meaning here */
  press({ key, shiftKey }) {
    const way = ARROWS[key];
    if (way) {
      this.act(() => {
        const choices = (this.#held < 0 ? this.#choices : this.#choicesOf(this.#held)).filter((choice) =>
          goesTowards(choice, way),
        );
        const least = choices.filter(({ motion }) => motion.routes.length === choices[0].motion.routes.length);
        if (new Set(least.map(({ from }) => from)).size === 1) return nearest(least, [0, 0]);
        if (least.length) this.say("Several pieces can go that way. Pick one with Space.");
        else
          this.say(this.#held < 0 ? "No piece can go that way." : "It cannot go that way. Space picks another piece.");
        return undefined;
      });
    } else if (key === " ") {
      this.act(() => {
        const slots = [...new Set(this.#choices.map(({ from }) => from))].sort((one, other) => one - other);
        const slot = shiftKey
          ? (slots.findLast((slot) => slot < this.#held) ?? slots.at(-1))
          : (slots.find((slot) => slot > this.#held) ?? slots[0]);
        this.hold(slot ?? -1);
        if (slot !== undefined) this.say(`${this.#mark(slot)?.textContent} is picked. The arrows move it.`);
        return undefined;
      });
    } else if (key === "Escape") {
      this.hold(-1);
    }
    return way !== undefined || key === " ";
  }

  /** @param {number} slot @returns {Choice[]} */
  #choicesOf(slot) {
    return this.#choices.filter(({ from }) => from === slot);
  }

  /** @param {number} slot @returns {Element | null | undefined} the piece's label */
  #mark(slot) {
    const node = this.stage.pieceBoundFor(slot)?.node;
    node?.classList.add("held");
    return node?.querySelector(".label");
  }

  /** @param {PointerEvent} down */
  #grab(down) {
    const { picture } = this.stage;
    const node = down.target instanceof Element ? down.target.closest(".piece") : null;
    if (!(node instanceof SVGGElement) || down.button !== 0) return;
    this.stage.jump(this.stage.target);
    const [slot, scale] = [Number(node.dataset.slot), picture.getScreenCTM()?.a ?? 1];
    /** @type {(event: PointerEvent) => Point} */
    const dragOf = (event) => [(event.clientX - down.clientX) / scale, (event.clientY - down.clientY) / scale];
    /** @type {(drag: Point) => Choice | undefined} */
    const meant = (drag) =>
      nearest(
        this.#choicesOf(slot).filter((choice) => goesTowards(choice, drag)),
        drag,
      );
    this.hold(slot);
    picture.setPointerCapture(down.pointerId);
    picture.onpointermove = (event) => {
      const choice = Math.hypot(...dragOf(event)) > SWIPE ? meant(dragOf(event)) : undefined;
      this.hold(slot, choice && [choice]);
    };
    picture.onlostpointercapture = () => {
      [picture.onpointermove, picture.onpointerup] = [null, null];
    };
    picture.onpointerup = (event) =>
      this.act(() => {
        const choices = this.#choicesOf(slot);
        this.hold(choices.length ? slot : -1);
        if (Math.hypot(...dragOf(event)) > SWIPE) return meant(dragOf(event));
        if (choices.length !== 1) this.say(choices.length ? "Drag it, or choose a dot." : "That piece cannot move.");
        return choices.length === 1 ? choices[0] : undefined;
      });
  }
}
