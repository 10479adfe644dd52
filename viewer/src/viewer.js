// Holds what the user has chosen, and keeps every view of the samples in step with it.

import { CallersPane, DescendantsPane } from './calls-panes.js';
import { swatch } from './cells.js';
import { bindKeys, enableSplitter, matching } from './controls.js';
import { Costs, eachSample } from './costs.js';
import { byId, element } from './dom.js';
import { Filters } from './filters.js';
import { Flame } from './flame.js';
import { formatShare } from './format.js';
import { FunctionsPane } from './functions-pane.js';
import { showAmount } from './head.js';
import { Palette } from './palette.js';
import { showSource } from './source-pane.js';
import { Stacks } from './stacks.js';
import { Timeline } from './timeline.js';

/** @import { Filter, Page, View } from './types.js' */

export class Viewer {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.stacks = new Stacks(page);
    /** @type {(number | null)[]} The earlier selections. */
    this.history = [];
    this.search = /** @type {HTMLInputElement} */ (byId('search'));
    const filter = { event: 0, choices: page.facets.map(() => null), range: null, before: false };
    /** @type {View} */
    this.view = { page, ...this.measure(filter), selected: null, matches: null, inverted: false };

    byId('source-pane').hidden = page.files.length === 0;
    byId('panes').classList.toggle('compared', page.tasks.beforeCount > 0);
    this.filters = new Filters(page, this);
    this.timeline = page.sliceMs ? new Timeline(this.view, this, page.sliceMs) : null;
    this.flame = new Flame(this.view, this);
    this.functions = new FunctionsPane(this);
    this.callers = new CallersPane(this);
    this.descendants = new DescendantsPane(this);
    this.bindControls();
    this.show(null);
  }

  /** @param {number | null} fn */
  select(fn) {
    if (fn !== this.view.selected) this.history.push(this.view.selected);
    this.update({ selected: fn });
  }

  /** @param {Partial<Filter>} change */
  filter(change) {
    this.update(this.measure({ ...this.view.filter, ...change }));
  }

  followTheme() {
    this.update({ palette: new Palette(this.page, this.view.event) });
  }

  /**
   * The part of the view that follows from a filter.
   * @private
   * @param {Filter} filter
   */
  measure(filter) {
    const { page, stacks } = this;
    const event = page.events[filter.event];
    const costs = new Costs(page, stacks, filter);
    const other = event.changes && new Costs(page, stacks, { ...filter, before: !filter.before });
    return { filter, event, costs, other, palette: new Palette(page, event) };
  }

  /**
   * @private
   * @param {Partial<View>} change
   */
  update(change) {
    const last = this.view;
    this.view = { ...last, ...change };
    this.show(last);
  }

  /**
   * @private
   * @param {View | null} last
   */
  show(last) {
    const { page, view } = this;
    const { filter, costs, palette, matches } = view;
    if (filter !== last?.filter) {
      let whole = 0;
      const unfiltered = { ...filter, range: null, choices: filter.choices.map(() => null) };
      eachSample(page, unfiltered, (_frame, value) => (whole += value));
      showAmount(view.event, costs.whole, whole);
      this.filters.show(filter);
    }
    if (matches !== last?.matches || costs !== last.costs) {
      byId('matched').textContent = matches && formatShare(costs.under(matches), costs.whole);
    }
    if (palette !== last?.palette || view.selected !== last.selected) {
      byId('legend').replaceChildren(
        ...palette.legend().map(({ colour, label }) => element('span', {}, swatch(colour), label)),
      );
      this.timeline?.show(view);
      this.callers.show(view);
      this.descendants.show(view);
      if (page.files.length > 0) showSource(view);
    }
    byId('invert').ariaPressed = String(view.inverted);
    byId('back').hidden = this.history.length === 0;
    this.functions.show(view);
    this.flame.show(view);
  }

  /** @private */
  bindControls() {
    const search = () => this.update({ matches: matching(this.page, this.search.value) });
    const invert = () => this.update({ inverted: !this.view.inverted });
    const back = () => this.update({ selected: this.history.pop() ?? null });
    this.search.addEventListener('input', search);
    this.search.addEventListener('keydown', ({ key }) => {
      const [first] = this.functions.table.rows;
      if (key !== 'Enter' || !first) return;
      this.select(first.fn);
      byId('functions').focus();
    });
    byId('invert').addEventListener('click', invert);
    byId('back').addEventListener('click', back);
    enableSplitter();

    const panes = ['flame', 'functions', 'callers', 'descendants', 'source', 'timeline'];
    bindKeys({
      ...Object.fromEntries(panes.map((id, at) => [at + 1, () => byId(id).focus()])),
      '/': () => {
        this.search.focus();
        this.search.select();
      },
      i: invert,
      Backspace: back,
      Escape: () => {
        if (this.search.value) {
          this.search.value = '';
          search();
        } else if (this.flame.zoom.parent) {
          byId('unzoom').click();
        } else if (this.view.filter.range) {
          this.filter({ range: null });
        } else {
          this.select(null);
        }
      },
    });
  }
}
