// The tree of all stacks. Frames are numbered in preorder, so a subtree is a range of numbers.

/** @import { Page } from './types.js' */

export class Stacks {
  /** @param {Page} page */
  constructor(page) {
    const { depths, sites } = page.frames;
    const count = depths.length;
    this.count = count;
    this.functionCount = page.functions.length;
    /** Whether each function's frames are passed over, as 1 or 0. */
    this.isHidden = new Uint8Array(this.functionCount);
    /** Each frame's site, which is a line of a function. */
    this.sites = new Int32Array(sites);
    /** Each frame's function. */
    this.functions = new Int32Array(count);
    for (let frame = 0; frame < count; frame++) {
      this.functions[frame] = page.sites.functions[sites[frame]];
    }
    /** All frames, sorted by function and then in preorder. */
    this.byFunction = new Int32Array(count);
    /** Where each function's frames begin in `byFunction`. */
    this.starts = new Int32Array(this.functionCount + 1);
    /** Each frame's parent, or -1 for a root. Unlike `callerOf`, this may give a hidden frame. */
    this.parents = new Int32Array(count);
    /** The first frame past each frame's subtree. */
    this.ends = new Int32Array(count).fill(count);
    /** Whether the frame's function is also among its callers. */
    this.recursive = new Uint8Array(count);
    /** The few frames that may complete a repeated cycle of calls, in preorder. `hide` sets it. */
    this.repeaters = new Int32Array();
    /**
     * The repeaters while nothing is hidden: the recursive frames whose parent is recursive too,
     * or is of the same function.
     * @type {number[]}
     */
    this.repeatersInFull = [];
    this.sortByFunction();
    this.linkFrames(depths);
  }

  /**
   * Fills `byFunction` and `starts` by a counting sort.
   * @private
   */
  sortByFunction() {
    const { count, functions, starts, byFunction } = this;
    for (let frame = 0; frame < count; frame++) starts[functions[frame]]++;
    for (let fn = 0; fn < this.functionCount; fn++) starts[fn + 1] += starts[fn];
    for (let frame = count - 1; frame >= 0; frame--) {
      const fn = functions[frame];
      starts[fn]--;
      byFunction[starts[fn]] = frame;
    }
  }

  /**
   * Works out each frame's parent, the end of its subtree, and whether it is recursive.
   * @private
   * @param {number[]} depths
   */
  linkFrames(depths) {
    const { count, functions, parents, ends, recursive } = this;
    /** @type {number[]} The frames from a root down to the current one. */
    const path = [];
    const timesOnPath = new Int32Array(this.functionCount);
    for (let frame = 0; frame < count; frame++) {
      while (path.length > depths[frame]) {
        const closed = /** @type {number} */ (path.pop());
        ends[closed] = frame;
        timesOnPath[functions[closed]]--;
      }
      const parent = path.length > 0 ? path[path.length - 1] : -1;
      const fn = functions[frame];
      parents[frame] = parent;
      if (timesOnPath[fn] > 0) {
        recursive[frame] = 1;
        if (recursive[parent] || functions[parent] === fn) this.repeatersInFull.push(frame);
      }
      path.push(frame);
      timesOnPath[fn]++;
    }
  }

  /**
   * Hides these functions, and no others.
   * @param {number[]} hidden functions, of which none is a program
   */
  hide(hidden) {
    const { isHidden, functions, recursive } = this;
    isHidden.fill(0);
    // A frame that gets another caller may now complete a cycle.
    const moved = this.callees(hidden.flatMap((fn) => [...this.framesOf(fn)]))
      .filter((frame) => recursive[frame]);
    for (const fn of hidden) isHidden[fn] = 1;
    const all = new Int32Array(this.repeatersInFull.concat(moved)).sort();
    this.repeaters = all.filter((it, at) => it !== all[at - 1] && !isHidden[functions[it]]);
  }

  /**
   * The nearest frame above that is not hidden; -1 for a root.
   * @param {number} frame
   */
  callerOf(frame) {
    const { parents, functions, isHidden } = this;
    let caller = parents[frame];
    while (caller >= 0 && isHidden[functions[caller]]) caller = parents[caller];
    return caller;
  }

  /**
   * The nearest frames below some frames that are not hidden.
   * @param {number[]} callers
   */
  callees(callers) {
    const { ends, functions, isHidden } = this;
    const found = [];
    for (let at = 0; at < callers.length; at++) {
      const caller = callers[at];
      for (let frame = caller + 1; frame < ends[caller]; ) {
        if (isHidden[functions[frame]]) {
          frame++;
        } else {
          found.push(frame);
          frame = ends[frame];
        }
      }
    }
    return found;
  }

  /**
   * The frame that gets the samples which end in `frame`. If a whole stack is hidden, that is the
   * first child of its program, `[hidden]`.
   * @param {number} frame
   */
  heirOf(frame) {
    if (!this.isHidden[this.functions[frame]]) return frame;
    const caller = this.callerOf(frame);
    return this.parents[caller] < 0 ? caller + 1 : caller;
  }

  /**
   * Whether each frame is of a function or under one of its frames, hidden or not, as 1 or 0.
   * @param {number} fn
   */
  under(fn) {
    const { byFunction, starts, recursive, ends } = this;
    const isUnder = new Uint8Array(this.count);
    for (let at = starts[fn]; at < starts[fn + 1]; at++) {
      const frame = byFunction[at];
      if (!recursive[frame]) isUnder.fill(1, frame, ends[frame]);
    }
    return isUnder;
  }

  /** The frames of the programs. */
  roots() {
    const frames = [];
    for (let frame = 0; frame < this.count; frame = this.ends[frame]) frames.push(frame);
    return frames;
  }

  /**
   * The frames of a function, in preorder; none if it is hidden.
   * @param {number} fn
   */
  framesOf(fn) {
    const start = this.starts[fn];
    return this.byFunction.subarray(start, this.isHidden[fn] ? start : this.starts[fn + 1]);
  }

  /**
   * The frames of a function that have no frame of the same function above them.
   * @param {number} fn
   */
  outermost(fn) {
    const frames = this.framesOf(fn);
    const found = [];
    for (let at = 0; at < frames.length; at++) {
      if (!this.recursive[frames[at]]) found.push(frames[at]);
    }
    return found;
  }
}
