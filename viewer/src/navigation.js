// Holds the state, and keeps it in step with the URL and the browser's history.

import { Fragment } from './fragment.js';

/** @import { Go, Page, State } from './types.js' */

/** Browsers refuse to rewrite the URL as often as a held key repeats. */
const REWRITE_DELAY_MS = 150;

export class Navigation {
  /**
   * @param {Page} page
   * @param {() => void} changed
   */
  constructor(page, changed) {
    this.fragment = new Fragment(page);
    this.state = this.fragment.decode(location.hash.slice(1));
    this.changed = changed;
    /** The gesture that made the last change. */
    this.gesture = '';
    this.pendingRewrite = 0;
    addEventListener('popstate', () => {
      clearTimeout(this.pendingRewrite);
      this.gesture = '';
      this.state = this.stateWith(this.fragment.decode(location.hash.slice(1)));
      this.changed();
    });
  }

  /** How many steps back stay within this page. */
  get steps() {
    return history.state?.steps ?? 0;
  }

  get isAtFirstState() {
    return this.fragment.encode(this.state) === '';
  }

  /** @type {Go} */
  go = (change, gesture = '') => {
    const next = this.stateWith(change);
    const isNew = this.url(next) !== this.url(this.state);
    if (isNew && gesture && gesture === this.gesture) {
      clearTimeout(this.pendingRewrite);
      this.pendingRewrite = setTimeout(() => this.rewriteUrl(), REWRITE_DELAY_MS);
    } else if (isNew) {
      this.rewriteUrl();
      history.pushState({ steps: this.steps + 1 }, '', this.url(next));
      this.gesture = gesture;
    }
    this.state = next;
    this.changed();
  };

  back() {
    this.rewriteUrl();
    if (this.steps > 0) history.back();
  }

  reset() {
    this.go(this.fragment.first);
  }

  /**
   * The state after a change. A value that equals the present one keeps its identity, so that
   * nothing that depends on it is worked out again.
   * @private
   * @param {Partial<State>} change
   * @returns {State}
   */
  stateWith(change) {
    const differing = Object.entries(change).filter(([key, value]) =>
      JSON.stringify(value) !== JSON.stringify(this.state[/** @type {keyof State} */ (key)]));
    return { ...this.state, ...Object.fromEntries(differing) };
  }

  /** @private */
  rewriteUrl() {
    clearTimeout(this.pendingRewrite);
    const url = this.url(this.state);
    if (url !== location.href) history.replaceState(history.state, '', url);
  }

  /**
   * @private
   * @param {State} state
   */
  url(state) {
    const url = new URL(location.href);
    url.hash = this.fragment.encode(state);
    return url.href;
  }
}
