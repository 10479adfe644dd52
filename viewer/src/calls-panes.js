// The callers and the descendants of the selected function.

import { NAME_WIDTH, NOTHING_PASSES, costColumn, nameCell, whyAbsent } from './cells.js';
import { Descendants } from './descendants.js';
import { byId, element } from './dom.js';
import { descending } from './order.js';
import { Caption } from './panes.js';
import { Table } from './table.js';
import { differs } from './view.js';

/** @import { Branch } from './descendants.js' */
/** @import { Column } from './table.js' */
/** @import { Cost, Go, View } from './types.js' */

/** @typedef {Cost & { key: number }} CallerRow The key is the function. */

const NO_STACKS = 'Recorded without call stacks. Record with operf -g to see them.';
/** The hottest path starts unfolded, up to this depth and down to this share of its root. */
const UNFOLDED_LEVELS = 12;
const UNFOLDED_SHARE = 0.1;

export class CallersPane {
  /** @param {Go} go */
  constructor(go) {
    this.caption = new Caption('callers');
    /** @type {Table<CallerRow>} */
    this.table = new Table(byId('callers'), { open: ({ key }) => go({ selected: key }) });
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    if (!differs(view, last, 'costs', 'selected', 'palette')) return;
    const { page, costs, measure, selected } = view;
    const rows = measure.hasStacks && selected !== null ? callerRows(view, selected) : [];
    this.table.host.scrollTop = 0;
    const where = 'of the selected function under this caller';
    this.table.fill([
      costColumn(view, 'Self', where, ({ own }) => own),
      costColumn(view, 'Total', where, ({ total }) => total),
      { title: 'Called from', width: NAME_WIDTH, cell: ({ key }) => nameCell(view, key) },
    ], rows, '');

    if (!measure.hasStacks) this.caption.giveWay(NO_STACKS);
    else if (selected === null) this.caption.giveWay('Select a function to see who calls it.');
    else if (costs.functionTotal[selected] === 0) this.caption.giveWay(whyAbsent(view, selected));
    else if (rows.length === 0) this.caption.giveWay('A program has no callers.');
    else this.caption.show(page.functions[selected], 'per caller');
  }
}

/**
 * @param {View} view
 * @param {number} callee
 * @returns {CallerRow[]}
 */
function callerRows({ page, costs }, callee) {
  const { stacks } = costs;
  /** @param {number} frame */
  const callerOf = (frame) => stacks.functions[stacks.callerOf(frame)] ?? -1;
  const rows = costs.split(callee, page.functions.length, callerOf);
  return descending(rows, ({ total }) => total, ({ own }) => own);
}

export class DescendantsPane {
  /** @param {Go} go */
  constructor(go) {
    this.caption = new Caption('descendants');
    /** @type {Table<Branch>} */
    this.table = new Table(byId('descendants'), {
      open: ({ fn }) => go({ selected: fn }),
      fold: (branch, expand) => this.fold(branch, expand),
      depth: ({ depth }) => depth,
    });
    /** @type {Descendants | null} */
    this.tree = null;
    /** @type {Set<Branch>} */
    this.unfolded = new Set();
    this.refill = () => {};
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    if (!differs(view, last, 'costs', 'selected', 'palette')) return;
    const { page, costs, selected } = view;
    const tree = new Descendants(costs, selected, this.tree);
    this.tree = tree;
    this.unfoldHottestPath(tree);
    /** @param {Branch} branch */
    const cell = (branch) => {
      const name = nameCell(view, branch.fn);
      name.prepend(element('span', { class: 'twisty' }));
      if (tree.hasChildren(branch)) name.ariaExpanded = String(this.unfolded.has(branch));
      return name;
    };
    /** @type {Column<Branch>[]} */
    const columns = [
      costColumn(view, 'Self', 'on this path', ({ own }) => own),
      costColumn(view, 'Total', 'on this path', ({ total }) => total),
      { title: 'Function', width: NAME_WIDTH, cell },
    ];
    this.refill = () => this.table.fill(columns, this.branches(tree), '');
    if (tree.roots.length === 0) {
      this.caption.giveWay(selected === null ? NOTHING_PASSES : whyAbsent(view, selected));
    } else if (selected === null) {
      this.caption.show(null, 'of all programs');
    } else {
      this.caption.show(page.functions[selected], 'per path');
    }
    this.table.host.scrollTop = 0;
    this.refill();
  }

  /**
   * @private
   * @param {Descendants} tree
   */
  unfoldHottestPath(tree) {
    this.unfolded.clear();
    let [hottest] = tree.roots;
    if (!hottest) return;
    const least = hottest.total * UNFOLDED_SHARE;
    while (hottest && hottest.total >= least && this.unfolded.size < UNFOLDED_LEVELS) {
      this.unfolded.add(hottest);
      [hottest] = tree.children(hottest);
    }
  }

  /**
   * The branches that are in sight, in preorder.
   * @private
   * @param {Descendants} tree
   */
  branches(tree) {
    const rows = [];
    const pending = tree.roots.toReversed();
    for (let branch; (branch = pending.pop()); ) {
      rows.push(branch);
      if (!this.unfolded.has(branch)) continue;
      for (const child of tree.children(branch).toReversed()) pending.push(child);
    }
    return rows;
  }

  /**
   * @private
   * @param {Branch} branch
   * @param {boolean | null} expand `null` toggles
   */
  fold(branch, expand) {
    const { cursor } = this.table;
    if (expand ?? !this.unfolded.has(branch)) this.unfolded.add(branch);
    else this.unfolded.delete(branch);
    this.refill();
    this.table.point(cursor);
  }
}
