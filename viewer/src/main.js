// Reads the profile out of the page, and shows its samples, its timed calls, or a tab for each.

import { bindKeys, enableThemes } from './controls.js';
import { byId } from './dom.js';
import { showHead, showTimedAmount } from './head.js';
import { showTimings } from './timings.js';
import { Viewer } from './viewer.js';

/** @import { Page } from './types.js' */

/** @param {Page} page */
function start(page) {
  enableThemes(() => viewer?.followTheme());
  showHead(page);
  const viewer = page.events.length > 0 ? new Viewer(page) : null;
  if (page.timings) {
    showTimings(page.timings);
    showTimedAmount(page.timings);
  }

  const tabs = ['samples', 'timings'];
  /** @param {string} chosen */
  const showTab = (chosen) => {
    document.body.dataset.tab = chosen;
    for (const tab of tabs) byId(`${tab}-tab`).ariaPressed = String(tab === chosen);
  };
  for (const tab of tabs) byId(`${tab}-tab`).addEventListener('click', () => showTab(tab));
  byId('tabs').hidden = !(viewer && page.timings);
  showTab(viewer ? 'samples' : 'timings');

  const help = /** @type {HTMLDialogElement} */ (byId('help'));
  byId('keys').addEventListener('click', () => help.showModal());
  bindKeys({ '?': () => help.showModal(), t: () => byId('theme').click() });
  document.body.ariaBusy = 'false';
}

start(JSON.parse(byId('profile').textContent ?? ''));
