// The tab of the samples. It turns each state into a view, and has every pane draw that.

import { CallersPane, DescendantsPane } from './calls-panes.js';
import { byId, onClick } from './dom.js';
import { Filters } from './filters.js';
import { Flame } from './flame.js';
import { longestValue } from './format.js';
import { FunctionsPane } from './functions-pane.js';
import { showAmount } from './head.js';
import { bestMatch } from './search.js';
import { SourcePane } from './source-pane.js';
import { Timeline } from './timeline.js';
import { Toolbar } from './toolbar.js';
import { Views, differs, isFilterable } from './view.js';

/** @import { Go, Page, State, View } from './types.js' */

export class Viewer {
  paneIds = ['flame', 'functions', 'callers', 'descendants', 'source', 'timeline'];

  /**
   * @param {Page} page
   * @param {Go} go
   */
  constructor(page, go) {
    this.go = go;
    this.views = new Views(page);
    /** @type {View | null} */
    this.view = null;
    this.flame = new Flame(go);
    this.functions = new FunctionsPane(go);
    const toolbar = new Toolbar(go, () => this.act(this.selectBestMatch));
    /** @type {{ show(view: View, last: View | null): void }[]} */
    this.parts = [
      toolbar,
      new Filters(page, go),
      ...(page.timeline ? [new Timeline(page.timeline, go)] : []),
      new SourcePane(page),
      new CallersPane(go),
      new DescendantsPane(go),
      this.functions,
      this.flame,
    ];
    this.keys = {
      '/': () => toolbar.startSearch(),
      i: onClick('invert', () => this.act(this.invert)),
      f: onClick('focus', () => this.act(this.focus)),
      h: onClick('hide', () => this.act(this.hide)),
      z: onClick('zoom', () => this.act(this.zoom)),
    };
  }

  /** @param {State} state */
  show(state) {
    const last = this.view;
    const view = this.views.of(state, last);
    this.view = view;
    if (differs(view, last, 'costs')) {
      showAmount(view);
      const largest = Math.max(view.costs.whole, view.other?.whole ?? 0);
      const letters = longestValue(largest, view.measure.unit);
      byId('panes').style.setProperty('--value-letters', String(letters));
    }
    for (const part of this.parts) part.show(view, last);
  }

  /**
   * Applies the change of state that `action` works out from the current view, if any.
   * @private
   * @param {(this: Viewer, view: View) => Partial<State> | null} action
   */
  act(action) {
    const change = this.view && action.call(this, this.view);
    if (change) this.go(change);
  }

  /**
   * @private
   * @param {View} view
   */
  invert({ inverted }) {
    return { inverted: !inverted, zoom: [] };
  }

  /**
   * @private
   * @param {View} view
   */
  focus({ page, selected, focus }) {
    if (!isFilterable(page, selected)) return null;
    return { focus: selected === focus ? null : selected };
  }

  /**
   * @private
   * @param {View} view
   */
  hide({ page, selected, hidden, zoom }) {
    if (!isFilterable(page, selected)) return null;
    const remaining = zoom.filter((fn) => fn !== selected);
    return { hidden: [...hidden, selected], zoom: remaining, selected: null };
  }

  /**
   * @private
   * @param {View} view
   */
  zoom({ selected }) {
    return selected === null ? null : { zoom: this.flame.pathToHeaviest(selected) };
  }

  /**
   * Selects the search's best match, and zooms to it if none of its boxes is wide enough to read.
   * @private
   * @param {View} view
   */
  selectBestMatch({ page, matches, search, zoom }) {
    const listed = this.functions.table.rows;
    if (!matches || listed.length === 0) return null;
    const selected = listed[bestMatch(listed.map((fn) => page.functions[fn]), search)];
    byId('functions').focus();
    const isLegible = this.flame.isLegible(selected);
    return { selected, zoom: isLegible ? zoom : this.flame.pathToHeaviest(selected) };
  }
}
