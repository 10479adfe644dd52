// The tree of all stacks. Frames are numbered in preorder, so a subtree is a range of numbers.

/** @import { Page } from './types.js' */

export class Stacks {
  /** @param {Page} page */
  constructor(page) {
    const { depths, sites } = page.frames;
    const count = depths.length;
    this.count = count;
    this.functionCount = page.functions.length;
    /** Each frame's function and source line. */
    this.sites = Int32Array.from(sites);
    this.functions = this.sites.map((site) => page.sites.functions[site]);
    /** -1 for a root. */
    this.parents = new Int32Array(count);
    /** The first frame past each frame's subtree. */
    this.ends = new Int32Array(count).fill(count);
    /** Whether the frame's function is also among its callers. */
    this.recursive = new Uint8Array(count);

    /** @type {number[]} */
    const path = [];
    const open = new Int32Array(this.functionCount);
    for (let frame = 0; frame < count; frame++) {
      while (path.length > depths[frame]) {
        const closed = /** @type {number} */ (path.pop());
        this.ends[closed] = frame;
        open[this.functions[closed]]--;
      }
      this.parents[frame] = path.length > 0 ? path[path.length - 1] : -1;
      this.recursive[frame] = open[this.functions[frame]]++ > 0 ? 1 : 0;
      path.push(frame);
    }
  }
}
