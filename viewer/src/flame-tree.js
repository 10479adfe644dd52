// The boxes of the flame graph. A box's children are worked out when they are first needed.
//
// A box merges the sibling frames of one function. In an inverted graph the first row has the
// frames in which samples ended, and each further row steps from those frames to their callers.

/** @import { Costs } from './costs.js' */

/**
 * @typedef {object} Box
 * @property {number} fn -1 for the box that holds everything
 * @property {Box | null} parent
 * @property {number} depth
 * @property {number} start the cost of all that lies to its left
 * @property {number} total
 * @property {number} other its total in the other profile of a comparison
 * @property {number[]} frames the frames that it merges
 * @property {number[]} origins when inverted, the innermost frame that led to each
 * @property {Box[]} children
 * @property {number} least the smallest total for which `children` is complete
 */

/** A typed array sorts faster, but takes longer to make than a few numbers take to sort. */
const FEWEST_FOR_TYPED_SORT = 32;

/**
 * @param {number} fn
 * @param {Box | null} parent
 * @param {number} start
 * @param {number} total
 * @returns {Box}
 */
function newBox(fn, parent, start, total) {
  const depth = parent ? parent.depth + 1 : 0;
  return {
    fn, parent, depth, start, total, other: 0, frames: [], origins: [], children: [],
    least: Infinity,
  };
}

export class FlameTree {
  /**
   * @param {Costs} costs
   * @param {Costs | null} other
   * @param {boolean} inverted whether a box's children are its callers
   */
  constructor(costs, other, inverted) {
    this.costs = costs;
    this.other = other;
    this.inverted = inverted;
    this.root = newBox(-1, null, 0, costs.whole);
    this.root.other = other?.whole ?? 0;
    /** @type {(Box | null)[]} Scratch space for `children`, by function. */
    this.found = new Array(costs.stacks.functionCount).fill(null);
    this.sums = new Float64Array(costs.stacks.functionCount);
  }

  /**
   * The frames that make up a box's children: its callees, or its callers if inverted. `origins`
   * has, for each of them, the frame whose cost it carries.
   * @private
   * @param {Box} box
   */
  steps(box) {
    const { stacks } = this.costs;
    if (!this.inverted) {
      const frames = box === this.root ? stacks.roots() : stacks.callees(box.frames);
      return { frames, origins: frames };
    }
    /** @type {number[]} */
    const frames = [];
    if (box === this.root) {
      const { own } = this.costs;
      const other = (this.other ?? this.costs).own;
      for (let frame = 0; frame < stacks.count; frame++) {
        if (own[frame] > 0 || other[frame] > 0) frames.push(frame);
      }
      return { frames, origins: frames };
    }
    const origins = box.origins.filter((_, at) => stacks.parents[box.frames[at]] >= 0);
    for (const frame of box.frames) {
      if (stacks.parents[frame] >= 0) frames.push(stacks.callerOf(frame));
    }
    return { frames, origins };
  }

  /**
   * A box's children, from left to right. Those that cost less than `least` may be left out, as
   * they can be very many.
   * @param {Box} box
   * @param {number} least
   */
  children(box, least = 0) {
    if (box.least <= least) return box.children;
    const { found, sums, inverted } = this;
    const { functions } = this.costs.stacks;
    const values = inverted ? this.costs.own : this.costs.total;
    const otherValues = inverted ? this.other?.own : this.other?.total;
    const { frames, origins } = this.steps(box);
    // Add up the cost of each function.
    const present = [];
    for (let at = 0; at < frames.length; at++) {
      const fn = functions[frames[at]];
      if (sums[fn] === 0 && values[origins[at]] > 0) present.push(fn);
      sums[fn] += values[origins[at]];
    }

    // Make a box for each function that is wide enough, unless an earlier call has made it.
    const known = box.children.length > 0 ? new Map(box.children.map((it) => [it.fn, it])) : null;
    box.children = [];
    box.least = least;
    let { start } = box;
    for (const fn of present.length > 1 ? this.leftToRight(present, least) : present) {
      if (sums[fn] >= least) {
        let child = known?.get(fn);
        if (!child) {
          child = newBox(fn, box, start, sums[fn]);
          found[fn] = child;
        }
        box.children.push(child);
      }
      start += sums[fn];
    }

    // Give the new boxes their frames, and clear the scratch space.
    for (let at = 0; at < frames.length; at++) {
      const child = found[functions[frames[at]]];
      if (!child) continue;
      child.other += otherValues ? otherValues[origins[at]] : 0;
      child.frames.push(frames[at]);
      if (inverted) child.origins.push(origins[at]);
    }
    for (const fn of present) {
      found[fn] = null;
      sums[fn] = 0;
    }
    return box.children;
  }

  /**
   * Sorts sibling functions. In an inverted graph the widest come first. Otherwise they go by their
   * numbers, and so by their names, which keeps boxes in place while the filters change.
   * @private
   * @param {number[]} functions
   * @param {number} least
   */
  leftToRight(functions, least) {
    const { sums } = this;
    if (this.inverted) {
      return functions.filter((fn) => sums[fn] >= least).sort((a, b) => sums[b] - sums[a] || a - b);
    }
    if (functions.length < FEWEST_FOR_TYPED_SORT) return functions.sort((a, b) => a - b);
    return [...new Int32Array(functions).sort()];
  }

  /**
   * The box at the end of a path of functions, or the last one that there is on the way.
   * @param {number[]} path
   */
  find(path) {
    let box = this.root;
    for (const fn of path) {
      /** @param {Box} child */
      const isNext = (child) => child.fn === fn;
      const child = box.children.find(isNext) ?? this.children(box).find(isNext);
      if (!child) break;
      box = child;
    }
    return box;
  }

  /**
   * The path to a box of a function: the one that holds its heaviest frame.
   * @param {number} fn
   */
  pathToHeaviest(fn) {
    const { stacks, own, total, functionOwn } = this.costs;
    const frames = stacks.framesOf(fn);
    if (frames.length === 0) return [];
    if (this.inverted && functionOwn[fn] > 0) return [fn];
    const heaviest = frames.reduce((most, frame) => (total[frame] > total[most] ? frame : most));
    // An inverted path leads from a frame that was running up to the function.
    let innermost = heaviest;
    for (let frame = heaviest; this.inverted && frame < stacks.ends[heaviest]; frame++) {
      if (own[frame] > own[innermost]) innermost = frame;
    }
    const end = this.inverted ? stacks.callerOf(heaviest) : -1;
    const path = [];
    for (let frame = innermost; frame !== end; frame = stacks.callerOf(frame)) {
      path.push(stacks.functions[frame]);
    }
    return this.inverted ? path : path.reverse();
  }

  /**
   * The boxes to draw, by depth: the path to `zoom`, and the boxes under it that cost at least
   * `least`.
   * @param {Box} zoom
   * @param {number} least
   */
  rows(zoom, least) {
    const rows = lineage(zoom).map((box) => [box]);
    for (;;) {
      const row = [];
      for (const box of rows[rows.length - 1]) {
        for (const child of this.children(box, least)) if (child.total >= least) row.push(child);
      }
      if (row.length === 0) return rows;
      rows.push(row);
    }
  }
}

/**
 * A box and those above it, from the root down.
 * @param {Box} box
 */
function lineage(box) {
  const boxes = [box];
  for (let above = box.parent; above; above = above.parent) boxes.push(above);
  return boxes.reverse();
}

/**
 * The functions on the way to a box, as `find` takes them.
 * @param {Box} box
 */
export function pathTo(box) {
  return lineage(box).slice(1).map(({ fn }) => fn);
}
