// The menus that choose the event, the side of a comparison, and the process, thread or CPU.

import { eachSample } from './costs.js';
import { byId, element } from './dom.js';
import { formatShare } from './format.js';

/** @import { Actions, Filter, Page } from './types.js' */

/**
 * @param {string} name
 * @param {(value: string) => void} choose
 */
function addMenu(name, choose) {
  const menu = element('select', { 'aria-label': name });
  menu.addEventListener('change', () => choose(menu.value));
  byId('filters').append(element('label', {}, element('span', {}, name), menu));
  return menu;
}

export class Filters {
  /**
   * @param {Page} page
   * @param {Actions} actions
   */
  constructor(page, actions) {
    this.page = page;
    if (page.events.length > 1) {
      const menu = addMenu('Event', (value) => actions.filter({ event: Number(value) }));
      menu.append(...page.events.map(({ name }, event) => new Option(name, String(event))));
    }
    if (page.tasks.beforeCount > 0) {
      const menu = addMenu('Show', (value) => actions.filter({ before: value === 'before' }));
      menu.append(new Option('after'), new Option('before'));
    }
    /** @type {HTMLSelectElement[]} */
    this.menus = page.facets.map(({ name }) => addMenu(name, () => {
      actions.filter({ choices: this.menus.map(({ value }) => (value ? Number(value) : null)) });
    }));
  }

  /**
   * Lists in each menu what the other filters leave, largest first.
   * @param {Filter} filter
   */
  show(filter) {
    this.page.facets.forEach(({ labels, ofTask }, at) => {
      const sums = labels.map(() => 0);
      const others = { ...filter, choices: filter.choices.with(at, null) };
      eachSample(this.page, others, (_frame, value, task) => (sums[ofTask[task]] += value));
      const whole = sums.reduce((a, b) => a + b);
      const chosen = filter.choices[at];
      const listed = [...sums.keys()].filter((choice) => sums[choice] > 0 || choice === chosen);
      const menu = this.menus[at];
      menu.replaceChildren(new Option('all', ''));
      for (const choice of listed.sort((a, b) => sums[b] - sums[a])) {
        const text = `${labels[choice]}  ·  ${formatShare(sums[choice], whole)}`;
        menu.append(new Option(text, String(choice), false, choice === chosen));
      }
      menu.classList.toggle('active', chosen !== null);
    });
  }
}
