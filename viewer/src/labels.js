// Elements that show as much of a name as they have room for.

import { element, themeValue } from './dom.js';
import { fitted } from './names.js';

/** @import { Named } from './types.js' */

/** @type {WeakMap<Element, Named>} */
const namesOfLabels = new WeakMap();
const ruler = /** @type {CanvasRenderingContext2D} */ (element('canvas').getContext('2d'));
ruler.font = `12px ${themeValue('sans')}`;

/**
 * Makes a label, which shows the whole name until `fitLabels` shortens it.
 * @param {Named} named
 */
export function nameLabel(named) {
  const label = element('span', { class: 'name' }, named.name);
  namesOfLabels.set(label, named);
  return label;
}

/**
 * Shortens the labels in `host` that overflow. All are measured first, which takes one layout.
 * @param {Element} host
 */
export function fitLabels(host) {
  const labels = [...host.querySelectorAll('.name')];
  const overflowing = labels.filter((label) => label.scrollWidth > label.clientWidth);
  const rooms = overflowing.map((label) => label.clientWidth - 1);
  overflowing.forEach((label, at) => {
    const named = /** @type {Named} */ (namesOfLabels.get(label));
    label.textContent = fitted(named, rooms[at], (text) => ruler.measureText(text).width);
  });
}
