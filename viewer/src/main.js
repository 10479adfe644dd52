// Reads the profile out of the page, and shows its samples, its timed calls, or a tab for each.
//
// Data flows one way. A pane calls `go` to change the state, which `navigation.js` keeps in the
// URL. `view.js` works out the costs that follow from the new state, and each pane then redraws
// what differs from the last view. `types.d.ts` describes the profile, the state and the view.

import { bindKeys, enableThemes } from './controls.js';
import { byId, onClick } from './dom.js';
import { showHead } from './head.js';
import { Navigation } from './navigation.js';
import { Maximiser, enableSplitters } from './panes.js';
import { TimedCalls } from './timings.js';
import { Viewer } from './viewer.js';

/** @import { Page, State } from './types.js' */

/** @type {State['tab'][]} */
const TABS = ['samples', 'timings'];

/**
 * The change that Escape makes. It undoes one thing: the maximised pane, the search, the zoom, the
 * range or the selection, whichever comes first and is set.
 * @param {State} state
 * @returns {Partial<State>}
 */
function stepOut({ tab, maximised, search, zoom, range }) {
  if (maximised || tab === 'timings') return { maximised: null };
  if (search) return { search: '' };
  if (zoom.length > 0) return { zoom: [] };
  return range ? { range: null } : { selected: null };
}

/** @param {Page} page */
function start(page) {
  const navigation = new Navigation(page, show);
  const { go } = navigation;
  enableThemes(show);
  enableSplitters();
  showHead(page);
  const maximiser = new Maximiser(go);
  const tabs = {
    samples: page.events.length > 0 ? new Viewer(page, go) : null,
    timings: page.timings && new TimedCalls(page.timings, go),
  };

  function show() {
    const { state } = navigation;
    document.body.dataset.tab = state.tab;
    for (const tab of TABS) byId(`${tab}-tab`).ariaPressed = String(tab === state.tab);
    byId('back').toggleAttribute('disabled', navigation.steps === 0);
    byId('reset').toggleAttribute('disabled', navigation.isAtFirstState);
    maximiser.show(state.maximised);
    tabs[state.tab]?.show(state);
  }

  const help = /** @type {HTMLDialogElement} */ (byId('help'));
  byId('tabs').hidden = !(tabs.samples && tabs.timings);
  for (const tab of TABS) onClick(`${tab}-tab`, () => go({ tab, maximised: null }));
  const keys = {
    Backspace: onClick('back', () => navigation.back()),
    0: onClick('reset', () => navigation.reset()),
    '?': onClick('keys', () => help.showModal()),
    t: () => byId('theme').click(),
    m: () => maximiser.toggleCurrent(),
    Escape: () => go(stepOut(navigation.state)),
  };
  bindKeys(() => {
    const { tab, maximised } = navigation.state;
    /** @param {string} id */
    const visit = (id) => {
      if (maximised) go({ maximised: id === 'timeline' ? null : id });
      byId(id).focus();
    };
    const paneKeys = tabs[tab]?.paneIds.map((id, at) => [at + 1, () => visit(id)]) ?? [];
    const tabKeys = tab === 'samples' ? tabs.samples?.keys : {};
    return { ...keys, ...Object.fromEntries(paneKeys), ...tabKeys };
  });
  show();
  document.body.ariaBusy = 'false';
}

start(JSON.parse(byId('profile').textContent ?? ''));
