// The boxes of the flame graph. A box's children are worked out when they are first needed.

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
 * @property {Box[] | null} children
 */

/**
 * @param {number} fn
 * @param {Box | null} parent
 * @returns {Box}
 */
function emptyBox(fn, parent) {
  const depth = parent ? parent.depth + 1 : 0;
  return {
    fn, parent, depth, start: 0, total: 0, other: 0, frames: [], origins: [], children: null,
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
    this.root = emptyBox(-1, null);
    this.root.total = costs.whole;
    this.root.other = other?.whole ?? 0;
    /** @type {(Box | null)[]} Scratch space for `children`, by function. */
    this.found = new Array(costs.stacks.functionCount).fill(null);
  }

  /**
   * From left to right.
   * @param {Box} box
   */
  children(box) {
    if (box.children) return box.children;
    const { found, inverted } = this;
    const { count, functions, parents, ends } = this.costs.stacks;
    const values = inverted ? this.costs.own : this.costs.total;
    const otherValues = inverted ? this.other?.own : this.other?.total;
    /** @type {Box[]} */
    const boxes = [];
    /** @type {(frame: number, origin: number) => void} */
    const add = (frame, origin) => {
      const other = otherValues ? otherValues[origin] : 0;
      if (values[origin] === 0 && other === 0) return;
      let child = found[functions[frame]];
      if (!child) boxes.push((child = found[functions[frame]] = emptyBox(functions[frame], box)));
      child.total += values[origin];
      child.other += other;
      child.frames.push(frame);
      if (inverted) child.origins.push(origin);
    };

    if (box === this.root) {
      for (let frame = 0; frame < count; frame = inverted ? frame + 1 : ends[frame]) {
        add(frame, frame);
      }
    }
    box.frames.forEach((frame, at) => {
      if (!inverted) {
        for (let child = frame + 1; child < ends[frame]; child = ends[child]) add(child, child);
      } else if (parents[frame] >= 0) {
        add(parents[frame], box.origins[at]);
      }
    });

    for (const child of boxes) found[child.fn] = null;
    // Functions are numbered by name, which keeps boxes in place while the filters change.
    box.children = boxes
      .filter((child) => child.total > 0)
      .sort((a, b) => (inverted && b.total - a.total) || a.fn - b.fn);
    let start = box.start;
    for (const child of box.children) {
      child.start = start;
      start += child.total;
    }
    return box.children;
  }

  /**
   * The box of this tree that has the same path as one of another, or its nearest ancestor.
   * @param {Box} foreign
   */
  counterpart(foreign) {
    let box = this.root;
    for (const { fn } of pathTo(foreign).slice(1)) {
      const child = this.children(box).find((candidate) => candidate.fn === fn);
      if (!child) break;
      box = child;
    }
    return box;
  }

  /**
   * The boxes to draw, by depth: the path to `zoom`, and those under it of at least `least`.
   * @param {Box} zoom
   * @param {number} least
   */
  rows(zoom, least) {
    const rows = pathTo(zoom).map((box) => [box]);
    for (;;) {
      const row = [];
      for (const box of rows[rows.length - 1]) {
        for (const child of this.children(box)) if (child.total >= least) row.push(child);
      }
      if (row.length === 0) return rows;
      rows.push(row);
    }
  }
}

/**
 * From the root down.
 * @param {Box} box
 */
function pathTo(box) {
  const path = [box];
  for (let above = box.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}
