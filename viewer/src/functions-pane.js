// Every function, with its self and total; in a comparison, its self before and after.

import { NAME_WIDTH, costColumns, nameCell, numberCell } from './cells.js';
import { byId } from './dom.js';
import { formatChange, formatCount, formatValue } from './format.js';
import { Table } from './table.js';

/** @import { Column } from './table.js' */
/** @import { Actions, Cost, View } from './types.js' */

/** @typedef {Cost & { fn: number, before: number, after: number }} FunctionRow */

export class FunctionsPane {
  /** @param {Actions} actions */
  constructor(actions) {
    /** @type {(row: FunctionRow) => void} */
    const select = ({ fn }) => actions.select(fn);
    this.table = new Table(byId('functions'), { open: select, move: select });
    /** @type {View | null} */
    this.view = null;
  }

  /** @param {View} view */
  show(view) {
    const { costs, matches, palette, other } = view;
    const last = this.view;
    this.view = view;
    if (costs !== last?.costs || matches !== last.matches || palette !== last.palette) {
      const rows = functionRows(view);
      const [own, total] = costColumns(view);
      this.table.sortedBy ||= other ? 'Change' : 'Self';
      this.table.fill([
        ...(other ? changeColumns(view) : [{ ...own, rank: rankByOwn }]),
        { ...total, rank: (row) => row.total },
        {
          title: 'Function',
          width: NAME_WIDTH,
          cell: ({ fn }) => nameCell(view, fn),
          rank: ({ fn }) => -fn,
        },
      ], rows, matches ? 'No function matches the search.' : 'Nothing passes these filters.');
      byId('functions-subject').textContent = formatCount(rows.length);
    }
    this.table.point(this.table.rows.findIndex(({ fn }) => fn === view.selected));
  }
}

/** @param {FunctionRow} row */
function rankByOwn(row) {
  return row.own;
}

/** @param {View} view */
function functionRows({ page, costs, other, filter, matches }) {
  /** @type {FunctionRow[]} */
  const rows = [];
  page.functions.forEach(({ kind }, fn) => {
    const [own, total] = [costs.functionOwn[fn], costs.functionTotal[fn]];
    if (kind === 'root' || matches?.[fn] === false || !(total || other?.functionTotal[fn])) return;
    const otherOwn = other?.functionOwn[fn] ?? 0;
    const [before, after] = filter.before ? [own, otherOwn] : [otherOwn, own];
    rows.push({ fn, own, total, before, after });
  });
  return rows.sort((a, b) => b.total - a.total);
}

/**
 * @param {View} view
 * @returns {Column<FunctionRow>[]}
 */
function changeColumns({ event, palette }) {
  /** @type {(title: string, rank: (row: FunctionRow) => number) => Column<FunctionRow>} */
  const side = (title, rank) => {
    /** @param {FunctionRow} row */
    const cell = (row) => numberCell(formatValue(rank(row), event.unit));
    return { title, width: '6.6em', numeric: true, rank, cell };
  };
  /** @param {FunctionRow} row */
  const cell = ({ fn, before, after }) => {
    const change = numberCell(before || after ? formatChange(before, after) : '');
    change.classList.add(palette.tints[fn]);
    change.title = palette.changes.get(fn)?.summary ?? '';
    return change;
  };
  /** @param {FunctionRow} row */
  const rank = ({ before, after }) => Math.abs(after - before);
  return [
    side('Self before', ({ before }) => before),
    side('Self after', ({ after }) => after),
    { title: 'Change', width: '6em', numeric: true, rank, cell },
  ];
}
