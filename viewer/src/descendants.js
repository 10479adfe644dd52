// All that runs under a function, merged into one tree, with recursion folded into its first call.

/** @import { Costs } from './costs.js' */
/** @import { Page } from './types.js' */

/** The node above the roots. As nobody's child or sibling, it also stands for "none". */
export const ABOVE_ROOTS = 0;

export class Descendants {
  /**
   * @param {Page} page
   * @param {Costs} costs
   * @param {number | null} root `null` for every program
   */
  constructor(page, costs, root) {
    const { count, functions, parents, ends, recursive } = costs.stacks;
    const capacity = count + 1;
    this.size = 1;
    this.functions = new Int32Array(capacity).fill(-1, 0, 1);
    this.parents = new Int32Array(capacity);
    this.firstChildren = new Int32Array(capacity);
    this.nextSiblings = new Int32Array(capacity);
    this.own = new Float64Array(capacity);
    /** An open-addressed set of nodes by parent and function: a `Map` is too slow for a click. */
    this.laterChildren = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * capacity)));

    const nodeOf = new Int32Array(count);
    for (let frame = 0; frame < count; frame++) {
      if (costs.total[frame] === 0) {
        frame = ends[frame] - 1;
        continue;
      }
      const fn = functions[frame];
      const parent = parents[frame] < 0 ? ABOVE_ROOTS : nodeOf[parents[frame]];
      if (parent === ABOVE_ROOTS && root !== null && fn !== root) continue;
      const earlier = recursive[frame] ? this.ancestor(parent, fn, page.functions[fn].vague) : 0;
      nodeOf[frame] = earlier || this.child(parent, fn);
      this.own[nodeOf[frame]] += costs.own[frame];
    }
    this.total = this.own.slice(0, this.size);
    for (let node = this.size - 1; node > 0; node--) {
      this.total[this.parents[node]] += this.total[node];
    }
  }

  /**
   * The nearest of `node` and its ancestors that is `fn`. A vague name stands for many functions,
   * so only an unbroken run of it is recursion.
   * @private
   * @param {number} node
   * @param {number} fn
   * @param {boolean} vague
   */
  ancestor(node, fn, vague) {
    while (node !== ABOVE_ROOTS && this.functions[node] !== fn) {
      node = vague ? ABOVE_ROOTS : this.parents[node];
    }
    return node;
  }

  /**
   * Finds or adds a child. Most nodes have only one, and find it without hashing.
   * @private
   * @param {number} parent
   * @param {number} fn
   */
  child(parent, fn) {
    const first = this.firstChildren[parent];
    if (this.functions[first] === fn) return first;
    if (first) {
      const slots = this.laterChildren;
      const mask = slots.length - 1;
      let slot = (Math.imul(parent, 0x9e3779b1) ^ Math.imul(fn, 0x85ebca6b)) & mask;
      for (; slots[slot]; slot = (slot + 1) & mask) {
        const node = slots[slot];
        if (this.parents[node] === parent && this.functions[node] === fn) return node;
      }
      slots[slot] = this.size;
      this.nextSiblings[this.size] = this.nextSiblings[first];
      this.nextSiblings[first] = this.size;
    } else {
      this.firstChildren[parent] = this.size;
    }
    this.functions[this.size] = fn;
    this.parents[this.size] = parent;
    return this.size++;
  }

  /**
   * By descending total.
   * @param {number} parent
   */
  children(parent) {
    const nodes = [];
    for (let node = this.firstChildren[parent]; node; node = this.nextSiblings[node]) {
      if (this.total[node] > 0) nodes.push(node);
    }
    const { total, functions } = this;
    return nodes.sort((a, b) => total[b] - total[a] || functions[a] - functions[b]);
  }
}
