// The tooltip, and what it and the caption say of a box in the flame graph.

import { aliasLines } from './aliases.js';
import { imageOf } from './cells.js';
import { byId, element } from './dom.js';
import { formatAmount, formatChange, formatShare } from './format.js';

/** @import { Box } from './flame-tree.js' */
/** @import { View } from './types.js' */

const TIP_OFFSET = 14;

/**
 * What the box holds, and then what its function holds in all its boxes.
 * @param {View} view
 * @param {Box} box
 */
export function boxFigures({ page, measure, costs, inverted }, { fn, depth, total }) {
  /** @param {number} value */
  const share = (value) => formatShare(value, costs.whole);
  const size = `${formatAmount(total, measure.unit)}, ${share(total)}`;
  if (fn < 0) return [size];
  let meaning = 'total';
  if (inverted) meaning = depth === 1 ? 'self' : 'self of the top function, reached this way';
  const ofBox = `This box: ${size} (${meaning})`;
  if (page.functions[fn].kind === 'root') return [ofBox];
  const everywhere = share(costs.functionTotal[fn]);
  const own = share(costs.functionOwn[fn]);
  return [ofBox, `The function: ${everywhere} total, ${own} self`];
}

/**
 * The lines of a box's tooltip: its name, and then a line for each fact.
 * @param {View} view
 * @param {Box} box
 */
export function describeBox(view, box) {
  const { page, measure, other, palette } = view;
  const fn = page.functions[box.fn];
  const lines = [fn?.name ?? 'all', ...boxFigures(view, box)];
  if (other) {
    const [before, after] = view.before ? [box.total, box.other] : [box.other, box.total];
    const [from, to] = [before, after].map((value) => formatAmount(value, measure.unit));
    lines.push(`This box, before and after: ${from} → ${to} (${formatChange(before, after)})`);
  }
  if (!fn || fn.kind === 'root') return lines;
  if (other) lines.push(palette.finding(box.fn));
  lines.push(...aliasLines(fn));
  if (fn.kind !== 'marker') lines.push(imageOf(page, box.fn).path);
  return lines;
}

/**
 * @param {MouseEvent} pointer
 * @param {string[]} lines
 */
export function showTip({ clientX, clientY }, lines) {
  const tip = byId('tip');
  tip.replaceChildren(...lines.map((line) => element('div', {}, line)));
  tip.hidden = false;
  const left = Math.min(clientX + TIP_OFFSET, innerWidth - tip.offsetWidth - TIP_OFFSET);
  const fitsBelow = clientY + TIP_OFFSET + tip.offsetHeight < innerHeight;
  const top = fitsBelow ? clientY + TIP_OFFSET : clientY - TIP_OFFSET - tip.offsetHeight;
  tip.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

export function hideTip() {
  byId('tip').hidden = true;
}
