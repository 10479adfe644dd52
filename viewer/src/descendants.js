// All that runs under a function, merged into one tree, with recursion folded into its first call.
//
// A branch owns a region: the frames that fold into it or under it, as ranges of the preorder.
// Unfolding a branch only divides its region, so no click has to visit every frame.

/** @import { Costs } from './costs.js' */
/** @import { Page } from './types.js' */

/**
 * @typedef {object} Branch
 * @property {number} fn
 * @property {number} depth
 * @property {number} total
 * @property {number[]} calls the frames in which its parent calls it
 * @property {number[]} region the first frame of each range, and the first past it
 * @property {number} [own]
 * @property {Branch[]} [children]
 */

/**
 * How many of the ascending `numbers` are at most `limit`.
 * @param {ArrayLike<number>} numbers
 * @param {number} limit
 */
function countUpTo(numbers, limit) {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Descendants {
  /**
   * @param {Page} page
   * @param {Costs} costs
   * @param {number | null} root `null` for every program
   */
  constructor(page, costs, root) {
    this.page = page;
    this.costs = costs;
    const { stacks } = costs;
    /** @type {Map<number, Branch>} */
    const roots = new Map();
    for (const top of root === null ? stacks.roots() : stacks.outermost(root)) {
      this.add(this.branchOf(roots, top, 0), top, stacks.ends[top]);
    }
    this.roots = byTotal(roots);
  }

  /**
   * Its own cost.
   * @param {Branch} branch
   */
  own(branch) {
    const { own } = this.costs;
    return (branch.own ??= this.framesOf(branch).reduce((sum, frame) => sum + own[frame], 0));
  }

  /**
   * By descending total.
   * @param {Branch} branch
   */
  children(branch) {
    if (branch.children) return branch.children;
    const { ends, functions } = this.costs.stacks;
    const frames = this.framesOf(branch);
    const region = Int32Array.from(branch.region).sort();
    /** @type {Map<number, Branch>} */
    const children = new Map();
    /** @type {(child: Branch, from: number, to: number) => void} */
    const addWithinRegion = (child, from, to) => {
      for (let at = countUpTo(region, from) & ~1; at < region.length && region[at] < to; at += 2) {
        this.add(child, Math.max(from, region[at]), Math.min(to, region[at + 1]));
      }
    };
    for (const frame of frames) {
      for (let call = frame + 1; call < ends[frame]; call = ends[call]) {
        if (this.costs.total[call] === 0 || functions[call] === branch.fn) continue;
        const child = this.branchOf(children, call, branch.depth + 1);
        // What lies under a further frame of this branch is divided in that frame's own turn.
        for (let from = call; from < ends[call]; ) {
          const next = frames[countUpTo(frames, from - 1)] ?? Infinity;
          addWithinRegion(child, from, Math.min(next, ends[call]));
          from = next < ends[call] ? ends[next] : ends[call];
        }
      }
    }
    return (branch.children = byTotal(children));
  }

  /**
   * The frames that fold into the branch itself, in preorder.
   * @private
   * @param {Branch} branch
   */
  framesOf({ fn, calls, region }) {
    const { count, functions, firstOf, nextOf, ends } = this.costs.stacks;
    // A vague name stands for many functions, so only an unbroken run of it is recursion.
    if (this.page.functions[fn].vague) {
      const frames = [...calls];
      for (const frame of frames) {
        for (let call = frame + 1; call < ends[frame]; call = ends[call]) {
          if (functions[call] === fn) frames.push(call);
        }
      }
      return frames.sort((a, b) => a - b);
    }
    const bounds = Int32Array.from(region).sort();
    const frames = [];
    for (let frame = firstOf[fn], at = 0; frame < count; frame = nextOf[frame]) {
      while (at < bounds.length && bounds[at] <= frame) at++;
      if (at % 2 === 1) frames.push(frame);
    }
    return frames;
  }

  /**
   * Finds or adds the branch for a frame's function.
   * @private
   * @param {Map<number, Branch>} siblings
   * @param {number} frame
   * @param {number} depth
   */
  branchOf(siblings, frame, depth) {
    const fn = this.costs.stacks.functions[frame];
    let branch = siblings.get(fn);
    if (!branch) siblings.set(fn, (branch = { fn, depth, total: 0, calls: [], region: [] }));
    branch.calls.push(frame);
    return branch;
  }

  /**
   * @private
   * @param {Branch} branch
   * @param {number} from
   * @param {number} to
   */
  add(branch, from, to) {
    if (from >= to) return;
    branch.region.push(from, to);
    branch.total += this.costs.ownBefore[to] - this.costs.ownBefore[from];
  }
}

/** @param {Map<number, Branch>} siblings */
function byTotal(siblings) {
  const branches = [...siblings.values()].filter(({ total }) => total > 0);
  return branches.sort((a, b) => b.total - a.total || a.fn - b.fn);
}
