// What the frames and functions cost under the chosen filters.
//
// A frame's own cost is that of the samples which end in it, and its total includes its callees.
// A function's total counts each sample once, however often the function recurses in the stack.

/** @import { Samples } from './samples.js' */
/** @import { Stacks } from './stacks.js' */
/** @import { Cost } from './types.js' */

/**
 * Adds each frame's cost to its callers', and returns the total of each function.
 * @param {Stacks} stacks
 * @param {Float64Array} totals at first, each frame's own cost
 */
function addUpTotals({ count, functionCount, parents, functions, recursive, isHidden }, totals) {
  const ofFunctions = new Float64Array(functionCount);
  for (let frame = count - 1; frame >= 0; frame--) {
    const total = totals[frame];
    if (total === 0) continue;
    if (parents[frame] >= 0) totals[parents[frame]] += total;
    if (!recursive[frame]) ofFunctions[functions[frame]] += total;
  }
  return ofFunctions.map((total, fn) => (isHidden[fn] ? 0 : total));
}

/**
 * An array of zeros, which reuses `spent` if there is one.
 * @param {Float64Array | undefined} spent
 * @param {number} length
 * @returns {Float64Array}
 */
function zeroed(spent, length) {
  return spent?.fill(0) ?? new Float64Array(length);
}

export class Costs {
  /**
   * @param {Samples} samples
   * @param {Uint8Array} passes whether each task passes the filters
   * @param {number} scale what every value is multiplied by
   * @param {Costs | null} [spent] old costs whose arrays are reused, as fresh memory is slow
   */
  constructor(samples, passes, scale, spent) {
    const { stacks } = samples;
    const own = zeroed(spent?.own, stacks.count);
    const total = zeroed(spent?.total, stacks.count);
    const functionOwn = new Float64Array(stacks.functionCount);
    samples.each(passes, (frame, value) => {
      own[frame] += value * scale;
      total[frame] = own[frame];
      functionOwn[stacks.functions[frame]] += value * scale;
    });
    this.stacks = stacks;
    /** @type {Float64Array} */
    this.own = own;
    /** @type {Float64Array} */
    this.total = total;
    this.functionOwn = functionOwn;
    this.functionTotal = addUpTotals(stacks, total);
    this.whole = stacks.roots().reduce((sum, root) => sum + total[root], 0);
  }

  /**
   * Splits a function's cost by a key of its frames, in the order of the keys. A sample counts once
   * under each key.
   * @param {number} fn
   * @param {number} keyCount every key is below it
   * @param {(frame: number) => number} keyOf -1 leaves the frame out
   */
  split(fn, keyCount, keyOf) {
    const { ends } = this.stacks;
    /** @type {(Cost & { key: number, countedTo: number })[]} */
    const parts = new Array(keyCount);
    const frames = this.stacks.framesOf(fn);
    for (let at = 0; at < frames.length; at++) {
      const frame = frames[at];
      const key = keyOf(frame);
      if (this.total[frame] === 0 || key < 0) continue;
      const part = (parts[key] ??= { key, own: 0, total: 0, countedTo: 0 });
      part.own += this.own[frame];
      // A frame before `countedTo` lies under one of the same key, whose total already has it.
      if (frame >= part.countedTo) {
        part.total += this.total[frame];
        part.countedTo = ends[frame];
      }
    }
    return parts.filter(Boolean);
  }

  /**
   * The cost of the samples that have any of the marked functions in their stack.
   * @param {boolean[]} marked
   */
  under(marked) {
    const { count, functions, ends, isHidden } = this.stacks;
    let sum = 0;
    for (let frame = 0; frame < count; ) {
      const found = marked[functions[frame]] && !isHidden[functions[frame]];
      if (found) sum += this.total[frame];
      frame = found ? ends[frame] : frame + 1;
    }
    return sum;
  }
}
