// The search box, and the buttons that act on the flame graph and on the selected function.

import { byId } from './dom.js';
import { formatShare } from './format.js';
import { differs, isFilterable } from './view.js';

/** @import { Go, View } from './types.js' */

export class Toolbar {
  /**
   * @param {Go} go
   * @param {() => void} accept on Enter in the search box
   */
  constructor(go, accept) {
    this.box = /** @type {HTMLInputElement} */ (byId('search'));
    this.box.addEventListener('input', () => go({ search: this.box.value }, 'typing'));
    this.box.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter') accept();
    });
  }

  startSearch() {
    this.box.focus();
    this.box.select();
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    const { page, costs, search, matches, problem, selected } = view;
    if (this.box.value !== search) this.box.value = search;
    this.box.ariaInvalid = String(problem !== '');
    byId('search-problem').textContent = problem;
    if (differs(view, last, 'matches', 'costs')) {
      byId('matched').textContent = matches && formatShare(costs.under(matches), costs.whole);
    }
    const isFunction = isFilterable(page, selected);
    for (const id of ['focus', 'hide']) byId(id).toggleAttribute('disabled', !isFunction);
    byId('zoom').toggleAttribute('disabled', selected === null);
    byId('focus').ariaPressed = String(isFunction && selected === view.focus);
    byId('invert').ariaPressed = String(view.inverted);
  }
}
