// Every function, with its self and total; in a comparison, the cost that was compared.

import { NAME_WIDTH, NOTHING_PASSES, costColumn, nameCell, numberCell } from './cells.js';
import { byId, element } from './dom.js';
import { formatChange, formatCount, formatValue } from './format.js';
import { Caption } from './panes.js';
import { Table } from './table.js';
import { differs, isFiltered } from './view.js';

/** @import { Costs } from './costs.js' */
/** @import { Column } from './table.js' */
/** @import { Comparison, Go, View } from './types.js' */

export class FunctionsPane {
  /** @param {Go} go */
  constructor(go) {
    this.caption = new Caption('functions');
    /** @type {Float64Array} */
    this.totals = new Float64Array();
    /** @type {Table<number>} A row is the number of its function. */
    this.table = new Table(byId('functions'), {
      open: (fn) => go({ selected: fn }),
      move: (fn) => go({ selected: fn }, 'walking the functions'),
      tieBreaker: (fn) => this.totals[fn],
    });
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    const { table } = this;
    const isRefilled = differs(view, last, 'costs', 'matches', 'palette');
    if (isRefilled) this.fill(view);
    if (!isRefilled && !differs(view, last, 'selected')) return;
    table.point(table.rows.indexOf(view.selected ?? -1));
    // A new search is read from its best match on, wherever the selection is.
    if (!differs(view, last, 'selected') && differs(view, last, 'matches') && view.matches) {
      table.host.scrollTop = 0;
    }
  }

  /**
   * @private
   * @param {View} view
   */
  fill(view) {
    const { comparison } = view.measure;
    const rows = listedFunctions(view);
    this.totals = view.costs.functionTotal;
    /** @type {Column<number>} */
    const names = {
      title: 'Function',
      width: NAME_WIDTH,
      cell: (fn) => nameCell(view, fn),
      rank: (fn) => -fn,
    };
    const figures = comparison ? changeColumns(view, comparison) : sortableCostColumns(view);
    const remark = view.matches ? 'No function matches the search.' : NOTHING_PASSES;
    this.table.sortedBy ||= comparison ? 'Change' : 'Self';
    this.table.fill([...figures, names], rows, remark);
    this.table.host.scrollTop = 0;
    byId('panes').classList.toggle('compared', comparison !== null);
    const caveat = comparison && isFiltered(view) ? '; the verdicts are on the whole profile' : '';
    this.caption.show(null, `${formatCount(rows.length)}${view.matches ? ' found' : ''}${caveat}`);
  }
}

/** @param {View} view */
function listedFunctions({ page, costs, other, matches }) {
  const listed = [];
  for (let fn = 0; fn < page.functions.length; fn++) {
    const hasCost = costs.functionTotal[fn] > 0 || (other !== null && other.functionTotal[fn] > 0);
    if (hasCost && page.functions[fn].kind !== 'root' && matches?.[fn] !== false) listed.push(fn);
  }
  return listed;
}

/**
 * @param {View} view
 * @returns {Column<number>[]}
 */
function sortableCostColumns(view) {
  /** @type {(title: string, costs: Float64Array) => Column<number>} */
  const column = (title, costs) => {
    const rank = (/** @type {number} */ fn) => costs[fn];
    return { ...costColumn(view, title, 'of the function', rank), rank };
  };
  return [column('Self', view.costs.functionOwn), column('Total', view.costs.functionTotal)];
}

/**
 * @param {View} view
 * @param {Comparison} comparison
 * @returns {Column<number>[]}
 */
function changeColumns(view, { cost }) {
  const { measure, palette, costs } = view;
  const other = /** @type {Costs} */ (view.other);
  /** @param {Costs} side */
  const comparedCosts = (side) => (cost === 'total' ? side.functionTotal : side.functionOwn);
  const before = comparedCosts(view.before ? costs : other);
  const after = comparedCosts(view.before ? other : costs);
  /** @type {(side: string, values: Float64Array) => Column<number>} */
  const sideColumn = (side, values) => ({
    title: `${cost === 'total' ? 'Total' : 'Self'} ${side}`,
    width: 'max(7.4em, var(--value-width) + 1em)',
    numeric: true,
    rank: (fn) => values[fn],
    cell: (fn) => numberCell(formatValue(values[fn], measure.unit)),
  });
  /** @param {number} fn */
  const change = (fn) => {
    const cell = numberCell(before[fn] || after[fn] ? formatChange(before[fn], after[fn]) : '');
    // The verdict is on the whole profile, and a filtered part may have changed the other way.
    if (!isFiltered(view)) cell.classList.add(palette.tints[fn]);
    return cell;
  };
  /** @param {number} fn */
  const verdict = (fn) =>
    element('div', { class: palette.tints[fn], title: palette.finding(fn) }, palette.tints[fn]);
  /** @param {number} fn */
  const rank = (fn) => Math.abs(after[fn] - before[fn]);
  return [
    sideColumn('before', before),
    sideColumn('after', after),
    { title: 'Change', width: '6.2em', numeric: true, rank, cell: change },
    { title: 'Verdict', width: '5.2em', cell: verdict },
  ];
}
