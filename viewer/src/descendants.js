// All that runs under a function, merged into one tree, with repetition folded as in `--tree`.
//
// Each frame is a node of its own, unless it completes a repetition of the calls just before it.
// In `a b a b`, the second `b` joins the node of the first, and takes its cost from the `a` between
// them. Few frames can do that, and `Stacks` lists them, so only those are looked at beforehand.
// Sibling nodes of one function are merged into a branch when their parent is unfolded.

import { descending } from './order.js';

/** @import { Costs } from './costs.js' */

/**
 * Sibling nodes of one function.
 * @typedef {object} Branch
 * @property {number} fn
 * @property {number} depth
 * @property {number} own
 * @property {number} total
 * @property {number[]} frames its nodes, and the frames that joined them
 * @property {Branch[]} [children]
 */

/** The most calls in a cycle that is folded. The text report has the same limit. */
const LONGEST_CYCLE = 64;
const NONE = -1;

export class Descendants {
  /**
   * @param {Costs} costs
   * @param {number | null} root `null` for every program
   * @param {Descendants | null} spent an old tree whose array is reused, as fresh memory is slow
   */
  constructor(costs, root, spent) {
    const { stacks } = costs;
    this.costs = costs;
    this.stacks = stacks;
    /** A cost below this is rounding error, which the fractional costs of comparisons have. */
    this.negligible = costs.whole * 1e-12;
    /**
     * The node that each frame joined, or 0 for none: frame 0 is a program, which none joins.
     * @type {Int32Array}
     */
    this.joined = spent?.joined.fill(0) ?? new Int32Array(stacks.count);
    /** Scratch space for `merge`: the position of each function's branch, plus one. */
    this.branchOf = new Int32Array(stacks.functionCount);
    /** @type {Map<number, { joiners: number[], lost: number }>} The nodes that folding changed. */
    this.changes = new Map();

    const tops = root === null ? stacks.roots() : stacks.outermost(root);
    this.foldUnder(tops);
    this.roots = this.merge(tops, 0);
  }

  /**
   * The branches under a branch, by descending total.
   * @param {Branch} branch
   */
  children(branch) {
    return (branch.children ??= this.merge(this.stacks.callees(branch.frames), branch.depth + 1));
  }

  /** @param {Branch} branch */
  hasChildren({ own, total }) {
    return total - own > this.negligible;
  }

  /**
   * Folds every repetition in the subtrees of some frames.
   * @private
   * @param {number[]} tops in preorder
   */
  foldUnder(tops) {
    const { ends } = this.stacks;
    let at = 0;
    for (const frame of this.stacks.repeaters) {
      while (at < tops.length && ends[tops[at]] <= frame) at++;
      if (at === tops.length) return;
      const node = frame > tops[at] ? this.repeated(frame, tops[at]) : NONE;
      if (node !== NONE) this.join(frame, node, tops[at]);
    }
  }

  /**
   * The node from which a frame is called.
   * @private
   * @param {number} frame
   * @param {number} top
   */
  parentOf(frame, top) {
    if (frame === top) return NONE;
    const caller = this.stacks.callerOf(frame);
    return this.joined[caller] || caller;
  }

  /**
   * The node that ends the cycle which a frame repeats, if any.
   * @private
   * @param {number} frame
   * @param {number} top
   */
  repeated(frame, top) {
    const { functions, recursive } = this.stacks;
    let end = this.parentOf(frame, top);
    for (let length = 1; end !== NONE && length <= LONGEST_CYCLE; length++) {
      let inFirst = end;
      let inSecond = frame;
      while (inSecond !== end && inFirst !== NONE && functions[inFirst] === functions[inSecond]) {
        inFirst = this.parentOf(inFirst, top);
        inSecond = this.parentOf(inSecond, top);
      }
      if (inSecond === end) return end;
      // Every call of a repetition is recursive, so most searches stop at once.
      if (!recursive[end]) break;
      end = this.parentOf(end, top);
    }
    return NONE;
  }

  /**
   * Moves a frame up to a node, and so takes its cost from the nodes between them.
   * @private
   * @param {number} frame
   * @param {number} node
   * @param {number} top
   */
  join(frame, node, top) {
    this.joined[frame] = node;
    this.changeOf(node).joiners.push(frame);
    for (let at = this.parentOf(frame, top); at !== node; at = this.parentOf(at, top)) {
      this.changeOf(at).lost += this.costs.total[frame];
    }
  }

  /**
   * @private
   * @param {number} node
   */
  changeOf(node) {
    const change = this.changes.get(node) ?? { joiners: [], lost: 0 };
    this.changes.set(node, change);
    return change;
  }

  /**
   * A branch for each function among the nodes in `frames`, by descending total.
   * @private
   * @param {number[]} frames
   * @param {number} depth
   */
  merge(frames, depth) {
    const { own, total } = this.costs;
    /** @type {Branch[]} */
    const branches = [];
    const { branchOf } = this;
    for (let at = 0; at < frames.length; at++) {
      const node = frames[at];
      const change = this.changes.get(node);
      const kept = total[node] - (change?.lost ?? 0);
      if (this.joined[node] || kept <= this.negligible) continue;
      const fn = this.stacks.functions[node];
      if (branchOf[fn]) {
        branches[branchOf[fn] - 1].frames.push(node);
      } else {
        branches.push({ fn, depth, own: 0, total: 0, frames: [node] });
        branchOf[fn] = branches.length;
      }
      const branch = branches[branchOf[fn] - 1];
      branch.total += kept;
      branch.own += own[node];
      if (!change) continue;
      for (const joiner of change.joiners) {
        branch.own += own[joiner];
        branch.frames.push(joiner);
      }
    }
    // Functions are numbered in the order of their names, which thus break the ties.
    const functions = new Int32Array(branches.map(({ fn }) => fn)).sort();
    const byName = Array.from(functions, (fn) => branches[branchOf[fn] - 1]);
    for (const fn of functions) branchOf[fn] = 0;
    return descending(byName, (branch) => branch.total);
  }
}
