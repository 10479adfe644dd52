// The cells that several tables share.

import { aliasBadge, aliasLines } from './aliases.js';
import { element } from './dom.js';
import { formatAmount, formatShare, formatValue } from './format.js';
import { nameLabel } from './labels.js';

/** @import { Column } from './table.js' */
/** @import { Page, View } from './types.js' */

/** The least percentage that gets a bar. A shorter one looks like a line between two columns. */
const SHORTEST_BAR = 3;
export const NAME_WIDTH = 'minmax(9em, 1fr)';
export const NOTHING_PASSES = 'Nothing passes the filters.';

/**
 * Why a function has no cost in a view.
 * @param {View} view
 * @param {number} fn
 */
export function whyAbsent({ other, before }, fn) {
  if (!other?.functionTotal[fn]) return 'The function has no cost under these filters.';
  const [which, side] = before ? ['second', 'after'] : ['first', 'before'];
  return `Only the ${which} profile has it. Choose Show: ${side}.`;
}

/** @param {string} text */
export function numberCell(text) {
  return element('div', { class: 'number' }, text);
}

/**
 * A value and its share of all that the filters let through, over a bar.
 * @param {View} view
 * @param {number} value
 * @param {string} title which cost it is
 */
export function costCell({ costs, measure }, value, title) {
  if (value === 0) return element('div', { class: 'cost' });
  const cell = element(
    'div',
    { class: 'cost', title: `${title}: ${formatAmount(value, measure.unit)}` },
    element('span', { class: 'value' }, formatValue(value, measure.unit)),
    element('span', { class: 'share' }, formatShare(value, costs.whole)),
  );
  const percent = (value / costs.whole) * 100;
  if (cell.classList.toggle('barred', percent >= SHORTEST_BAR)) {
    cell.style.setProperty('--share', `${percent}%`);
  }
  return cell;
}

/**
 * @template Row
 * @param {View} view
 * @param {string} title
 * @param {string} where what the cost is limited to, for its tooltip
 * @param {(row: Row) => number} costOf
 * @returns {Column<Row>}
 */
export function costColumn(view, title, where, costOf) {
  /** @param {Row} row */
  const cell = (row) => costCell(view, costOf(row), `${title} ${where}`);
  return { title, width: 'var(--cost-width)', numeric: true, cell };
}

/**
 * A function's colour, name and image.
 * @param {View} view
 * @param {number} fn
 */
export function nameCell({ page, palette }, fn) {
  const described = page.functions[fn];
  const { name, kind, vague } = described;
  const { path } = imageOf(page, fn);
  const title = [name, ...aliasLines(described), path].join('\n');
  const cell = element('div', { class: 'function', title });
  cell.append(swatch(palette.colour(fn)), nameLabel(described));
  const badge = aliasBadge(described);
  if (badge) cell.append(element('span', { class: 'aliases' }, badge));
  const image = kind === 'jit' ? 'JIT' : baseName(path).replace('no-vmlinux', 'kernel');
  const showsImage = kind !== 'root' && !vague && image !== 'no-image';
  if (showsImage) cell.append(element('span', { class: 'image' }, image));
  return cell;
}

/**
 * @param {Page} page
 * @param {number} fn
 */
export function imageOf({ functions, images }, fn) {
  return images[functions[fn].image ?? -1] ?? { path: '' };
}

/** @param {string} colour */
export function swatch(colour) {
  const mark = element('i', { class: 'swatch' });
  mark.style.background = colour;
  return mark;
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf('/') + 1);
}
