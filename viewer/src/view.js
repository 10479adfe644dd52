// Works out what follows from a state. Each part is kept until something that it needs changes.

import { Costs } from './costs.js';
import { scaleOfBefore } from './coverage.js';
import { Palette } from './palette.js';
import { Samples, passingTasks } from './samples.js';
import { matcher } from './search.js';
import { Stacks } from './stacks.js';

/** @import { Page, Search, State, TaskFilter, View } from './types.js' */

/**
 * Whether any of these parts of a view has changed since the last view, by identity.
 * @param {View} view
 * @param {View | null} last
 * @param {...keyof View} parts
 */
export function differs(view, last, ...parts) {
  return parts.some((part) => view[part] !== last?.[part]);
}

/**
 * Whether the filters leave out any samples, or move their costs.
 * @param {State} state
 */
export function isFiltered({ choices, range, focus, hidden }) {
  return [...choices, range, focus, ...hidden].some((filter) => filter !== null);
}

/**
 * Whether a function can be focused on and hidden. A program cannot, nor can `[hidden]`, which is
 * the second frame of every page and has no stacks of its own.
 * @param {Page} page
 * @param {number | null} fn
 * @returns {fn is number}
 */
export function isFilterable({ functions, sites, frames }, fn) {
  return fn !== null && functions[fn].kind !== 'root' && fn !== sites.functions[frames.sites[1]];
}

export class Views {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.stacks = new Stacks(page);
  }

  /**
   * @param {State} state
   * @param {View | null} last its figures may be overwritten
   * @returns {View}
   */
  of(state, last) {
    const { page } = this;
    const measure = page.events[state.event];
    const view = /** @type {View} */ ({ ...last, ...state, page, measure });
    if (differs(view, last, 'hidden')) this.stacks.hide(state.hidden);
    if (differs(view, last, 'measure', 'focus', 'hidden')) {
      view.samples = new Samples(this.stacks, measure.rows, state.focus);
    }
    if (differs(view, last, 'samples', 'before', 'choices', 'range')) {
      view.costs = costsOf(view, state, last?.costs);
      const otherSide = { ...state, before: !state.before };
      view.other = measure.comparison && costsOf(view, otherSide, last?.other);
    }
    if (differs(view, last, 'search')) Object.assign(view, searchFunctions(page, state.search));
    if (differs(view, last, 'measure') || view.palette.isStale()) {
      view.palette = new Palette(page, measure.comparison);
    }
    return view;
  }
}

/**
 * @param {View} view
 * @param {TaskFilter} filter
 * @param {Costs | null} [spent]
 */
function costsOf({ page, measure, samples }, filter, spent) {
  const passes = passingTasks(page, measure, filter);
  let scale = 1;
  if (measure.comparison?.scaled === (filter.before ? 'before' : 'after')) {
    // This side's period is unknown, so it is scaled to the total of the other.
    const others = passingTasks(page, measure, { ...filter, before: !filter.before });
    const own = samples.sum(passes);
    const other = samples.sum(others);
    if (own > 0 && other > 0) scale = other / own;
  } else if (filter.before && !measure.isLevel) {
    scale = scaleOfBefore(page, filter);
  }
  return new Costs(samples, passes, scale, spent);
}

/**
 * @param {Page} page
 * @param {string} text
 * @returns {Search}
 */
function searchFunctions(page, text) {
  const { test, problem } = matcher(text);
  // A program is no function, though it is drawn as a frame: its name would match every stack.
  return { problem, matches: test && page.functions.map((fn) => fn.kind !== 'root' && test(fn)) };
}
