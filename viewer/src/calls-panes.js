// The callers and the descendants of the selected function.

import { NAME_WIDTH, costColumns, nameCell } from './cells.js';
import { ABOVE_ROOTS, Descendants } from './descendants.js';
import { byId, element } from './dom.js';
import { Table } from './table.js';

/** @import { Actions, Cost, Page, View } from './types.js' */

/** @typedef {Cost & { fn: number }} CallerRow */
/** @typedef {CallerRow & { node: number, depth: number }} BranchRow */

const NO_STACKS = 'Recorded without call stacks. Record with operf -g to see them.';
const NOT_HERE = 'The function has no samples under these filters.';
/** The hottest path starts unfolded, this deep and while it has this much of its root. */
const UNFOLDED_LEVELS = 12;
const UNFOLDED_SHARE = 0.1;

export class CallersPane {
  /** @param {Actions} actions */
  constructor(actions) {
    /** @type {Table<CallerRow>} */
    this.table = new Table(byId('callers'), { open: ({ fn }) => actions.select(fn) });
  }

  /** @param {View} view */
  show(view) {
    const { page, costs, event, selected } = view;
    /** @type {CallerRow[]} */
    const rows = [];
    let remark = NO_STACKS;
    if (event.hasStacks && selected === null) {
      remark = 'Select a function to see who calls it.';
    } else if (event.hasStacks && selected !== null) {
      const { functions, parents } = costs.stacks;
      const callers = costs.split(selected, (frame) => functions[parents[frame]] ?? -1);
      remark = callers.delete(-1) ? 'A program has no callers.' : NOT_HERE;
      for (const [fn, { own, total }] of callers) rows.push({ fn, own, total });
      rows.sort((a, b) => b.total - a.total || b.own - a.own || a.fn - b.fn);
    }
    byId('callers-subject').textContent = selected === null ? '' : page.functions[selected].name;
    this.table.host.scrollTop = 0;
    this.table.fill([
      ...costColumns(view),
      { title: 'Called from', width: NAME_WIDTH, cell: ({ fn }) => nameCell(view, fn) },
    ], rows, remark);
  }
}

export class DescendantsPane {
  /**
   * @param {Page} page
   * @param {Actions} actions
   */
  constructor(page, actions) {
    this.tree = new Descendants(page);
    /** @type {Table<BranchRow>} */
    this.table = new Table(byId('descendants'), {
      open: ({ fn }) => actions.select(fn),
      fold: (row, expand) => this.fold(row, expand),
    });
    /** @type {Set<number>} */
    this.unfolded = new Set();
    this.refill = () => {};
  }

  /** @param {View} view */
  show(view) {
    const { page, costs, selected } = view;
    const { tree } = this;
    tree.build(costs, selected);
    this.unfolded.clear();
    let hottest = tree.children(ABOVE_ROOTS)[0];
    const least = tree.total[hottest] * UNFOLDED_SHARE;
    while (hottest && tree.total[hottest] >= least && this.unfolded.size < UNFOLDED_LEVELS) {
      this.unfolded.add(hottest);
      hottest = tree.children(hottest)[0];
    }
    /** @param {BranchRow} row */
    const cell = ({ fn, node, depth }) => {
      const twisty = element('span', { class: 'twisty' });
      twisty.style.marginLeft = `${depth * 11}px`;
      const name = nameCell(view, fn);
      name.prepend(twisty);
      if (tree.total[node] > tree.own[node]) name.ariaExpanded = String(this.unfolded.has(node));
      return name;
    };
    const columns = [...costColumns(view), { title: 'Function', width: NAME_WIDTH, cell }];
    this.refill = () => this.table.fill(columns, this.branches(), NOT_HERE);
    const subject = selected === null ? 'all programs' : page.functions[selected].name;
    byId('descendants-subject').textContent = subject;
    this.table.host.scrollTop = 0;
    this.refill();
  }

  /** @private */
  branches() {
    const { tree } = this;
    /** @type {BranchRow[]} */
    const rows = [];
    const pending = [{ node: ABOVE_ROOTS, depth: -1 }];
    for (let next; (next = pending.pop()); ) {
      const { node, depth } = next;
      if (node !== ABOVE_ROOTS) {
        const [fn, own, total] = [tree.functions[node], tree.own[node], tree.total[node]];
        rows.push({ fn, own, total, node, depth });
        if (!this.unfolded.has(node)) continue;
      }
      for (const child of tree.children(node).reverse()) {
        pending.push({ node: child, depth: depth + 1 });
      }
    }
    return rows;
  }

  /**
   * @private
   * @param {BranchRow} row
   * @param {boolean | null} expand
   */
  fold({ node }, expand) {
    const { cursor } = this.table;
    if (expand ?? !this.unfolded.has(node)) this.unfolded.add(node);
    else this.unfolded.delete(node);
    this.refill();
    this.table.point(cursor);
  }
}
