// The menus that choose the event, the side of a comparison and the labels, and the buttons that
// undo focus and hide.

import { byId, element } from './dom.js';
import { formatShare } from './format.js';
import { fitLabels, nameLabel } from './labels.js';
import { passingTasks } from './samples.js';
import { differs } from './view.js';

/** @import { Go, Measure, Page, State, View } from './types.js' */

/** A label such as a request's id can have more values than a menu can hold. */
const MOST_OPTIONS = 500;

/**
 * @param {string} name
 * @param {(value: string) => void} choose
 */
function addMenu(name, choose) {
  const menu = element('select', { 'aria-label': name });
  menu.addEventListener('change', () => choose(menu.value));
  byId('menus').append(element('label', {}, element('span', {}, name), menu));
  return menu;
}

/**
 * @param {Measure} event
 * @param {number} position
 * @param {Measure[]} events
 */
function eventOption({ name, description }, position, events) {
  const hasNamesake = events.some((other, at) => other.name === name && at !== position);
  return new Option(hasNamesake ? `${name}, ${description}` : name, String(position));
}

export class Filters {
  /**
   * @param {Page} page
   * @param {Go} go
   */
  constructor(page, go) {
    this.go = go;
    if (page.events.length > 1) {
      this.eventMenu = addMenu('Event', (value) => go({ event: Number(value) }));
      this.eventMenu.append(...page.events.map(eventOption));
    }
    if (page.firstTaskAfter > 0) {
      this.sideMenu = addMenu('Show', (value) => go({ before: value === 'before' }));
      this.sideMenu.append(new Option('after'), new Option('before'));
    }
    /** @type {HTMLSelectElement[]} */
    this.menus = page.facets.map(({ name }) => addMenu(name, () => {
      go({ choices: this.menus.map(({ value }) => (value ? Number(value) : null)) });
    }));
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    if (!differs(view, last, 'costs')) return;
    if (this.eventMenu) this.eventMenu.value = String(view.event);
    if (this.sideMenu) this.sideMenu.value = view.before ? 'before' : 'after';
    this.showChips(view);
    if (this.menus.length === 0) return;
    const { samples, page } = view;
    const taskCosts = new Float64Array(page.taskCount);
    const everyTask = new Uint8Array(page.taskCount).fill(1);
    samples.each(everyTask, (_frame, value, task) => (taskCosts[task] += value));
    this.menus.forEach((menu, facet) => fillMenu(menu, view, facet, taskCosts));
  }

  /**
   * @private
   * @param {View} view
   */
  showChips({ page, focus, hidden }) {
    /** @type {(word: string, fn: number, undone: Partial<State>) => HTMLElement} */
    const chip = (word, fn, undone) => {
      const title = `${page.functions[fn].name}\nClick to undo`;
      const button = element('button', { title }, word, nameLabel(page.functions[fn]));
      button.addEventListener('click', () => this.go(undone));
      return button;
    };
    const chips = [];
    if (focus !== null) chips.push(chip('Focus:', focus, { focus: null }));
    for (const fn of hidden) {
      chips.push(chip('Hidden:', fn, { hidden: hidden.filter((other) => other !== fn) }));
    }
    byId('chips').replaceChildren(...chips);
    fitLabels(byId('chips'));
  }
}

/**
 * Lists what the other filters leave of each choice, largest first.
 * @param {HTMLSelectElement} menu
 * @param {View} view
 * @param {number} facet
 * @param {Float64Array} taskCosts
 */
function fillMenu(menu, view, facet, taskCosts) {
  const { choices } = view.page.facets[facet];
  const chosen = view.choices[facet];
  const others = { ...view, choices: view.choices.with(facet, null) };
  const passes = passingTasks(view.page, view.measure, others);
  const whole = taskCosts.reduce((sum, cost, task) => sum + cost * passes[task], 0);
  const sums = choices.map(({ tasks }) =>
    tasks.reduce((sum, task) => sum + taskCosts[task] * passes[task], 0));
  const present = [...sums.keys()].filter((choice) => sums[choice] > 0 || choice === chosen);
  present.sort((a, b) => sums[b] - sums[a]);
  const listed = present.filter((choice, rank) => rank < MOST_OPTIONS || choice === chosen);
  menu.replaceChildren(new Option('all', ''), ...listed.map((choice) => {
    const text = `${choices[choice].text} · ${formatShare(sums[choice], whole)}`;
    return new Option(text, String(choice), false, choice === chosen);
  }));
  if (listed.length < present.length) {
    menu.append(element('option', { disabled: '' }, `and ${present.length - listed.length} more`));
  }
  menu.classList.toggle('active', chosen !== null);
}
