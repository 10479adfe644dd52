// All that runs under a function, merged into one tree, with recursion folded into its first call.

/** @import { Costs } from './costs.js' */
/** @import { Page } from './types.js' */

/** The node above the roots. As nobody's child or sibling, it also stands for "none". */
export const ABOVE_ROOTS = 0;

/** One object serves every selection: fresh memory for a large tree would slow each click. */
export class Descendants {
  /** @param {Page} page */
  constructor(page) {
    const capacity = page.frames.sites.length + 1;
    this.vague = page.functions.map(({ vague }) => vague);
    this.size = 1;
    this.functions = new Int32Array(capacity).fill(-1);
    this.parents = new Int32Array(capacity);
    this.firstChildren = new Int32Array(capacity);
    this.nextSiblings = new Int32Array(capacity);
    this.own = new Float64Array(capacity);
    this.total = new Float64Array(capacity);
    this.nodeOfFrame = new Int32Array(capacity);
    /** An open-addressed set of nodes by parent and function: a `Map` is too slow for a click. */
    this.laterChildren = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * capacity)));
  }

  /**
   * @param {Costs} costs
   * @param {number | null} root `null` for every program
   */
  build(costs, root) {
    const { own, total, parents } = this;
    for (const column of [this.firstChildren, this.nextSiblings, own]) column.fill(0, 0, this.size);
    this.laterChildren.fill(0);
    this.size = 1;
    const { stacks } = costs;
    if (root === null) {
      for (let top = 0; top < stacks.count; top = stacks.ends[top]) this.merge(costs, top);
    } else {
      for (const top of stacks.outermost(root)) this.merge(costs, top);
    }
    total.set(own.subarray(0, this.size));
    for (let node = this.size - 1; node > 0; node--) total[parents[node]] += total[node];
  }

  /**
   * Adds a frame as a root, with all that lies under it.
   * @private
   * @param {Costs} costs
   * @param {number} top
   */
  merge({ stacks, own, total }, top) {
    const { functions, parents, ends, recursive } = stacks;
    const { nodeOfFrame } = this;
    for (let frame = top, end = ends[top]; frame < end; frame++) {
      if (total[frame] === 0) continue;
      const fn = functions[frame];
      const parent = frame === top ? ABOVE_ROOTS : nodeOfFrame[parents[frame]];
      const earlier = recursive[frame] ? this.ancestor(parent, fn) : ABOVE_ROOTS;
      const node = (nodeOfFrame[frame] = earlier || this.child(parent, fn));
      this.own[node] += own[frame];
    }
  }

  /**
   * The nearest of `node` and its ancestors that is `fn`. A vague name stands for many functions,
   * so only an unbroken run of it is recursion.
   * @private
   * @param {number} node
   * @param {number} fn
   */
  ancestor(node, fn) {
    while (node !== ABOVE_ROOTS && this.functions[node] !== fn) {
      node = this.vague[fn] ? ABOVE_ROOTS : this.parents[node];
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
