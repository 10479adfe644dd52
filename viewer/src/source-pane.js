// The hot lines of the selected function, each with a few lines around it.

import { baseName, costCell, imageOf, whyAbsent } from './cells.js';
import { byId, element } from './dom.js';
import { Caption } from './panes.js';
import { differs } from './view.js';

/** @import { Cost, Page, SourceFile, View } from './types.js' */

/** The most lines shown for one function, so that a click on generated code stays quick. */
const MOST_HOT_LINES = 80;

export class SourcePane {
  /** @param {Page} page */
  constructor(page) {
    this.caption = new Caption('source');
    this.files = page.files ?? [];
    this.host = byId('source');
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    if (!differs(view, last, 'costs', 'selected')) return;
    const { page, costs, selected } = view;
    const siteOf = (/** @type {number} */ frame) => costs.stacks.sites[frame];
    const hasLines = selected !== null && this.files.length > 0;
    const sites = hasLines ? costs.split(selected, page.sites.lines.length, siteOf) : [];
    const known = sites.filter(({ key }) => page.sites.lines[key] > 0);
    if (selected === null || known.length === 0) {
      this.host.replaceChildren();
      this.caption.giveWay(whyNoSource(view));
      return;
    }
    this.caption.show(page.functions[selected]);
    this.showLines(view, known.sort((a, b) => b.total - a.total));
  }

  /**
   * @private
   * @param {View} view
   * @param {(Cost & { key: number })[]} sites by descending total
   */
  showLines(view, sites) {
    const { host } = this;
    const { files, lines } = view.page.sites;
    /** @type {Map<number, Map<number, Cost>>} The hottest file comes first. */
    const hotLines = new Map();
    for (const { key: site, ...cost } of sites.slice(0, MOST_HOT_LINES)) {
      const ofFile = hotLines.get(files[site]) ?? new Map();
      ofFile.set(lines[site], cost);
      hotLines.set(files[site], ofFile);
    }
    const excerpts = [...hotLines].map(([file, hot]) => excerpt(view, this.files[file], hot));
    host.replaceChildren(...excerpts);
    const hasText = [...hotLines.keys()].some((file) => Object.keys(this.files[file].lines).length);
    byId('source-pane').classList.toggle('textless', !hasText);
    if (sites.length > MOST_HOT_LINES) {
      const remark = `${sites.length - MOST_HOT_LINES} cooler lines are not shown.`;
      host.append(element('p', { class: 'remark' }, remark));
    }
    const hottest = /** @type {HTMLElement} */ (host.querySelector('.hottest'));
    host.scrollTop = hottest.offsetTop - host.clientHeight / 2;
  }
}

/** @param {View} view */
function whyNoSource(view) {
  const { page, costs, selected, before } = view;
  if (!page.files) return 'Left out by --no-source.';
  if (before) return 'The source is that of the second profile.';
  if (selected === null) return 'Select a function to see its costliest lines.';
  if (costs.functionTotal[selected] === 0) return whyAbsent(view, selected);
  const { kind } = page.functions[selected];
  const { path, problem } = imageOf(page, selected);
  if (kind === 'root' || kind === 'marker') return 'This frame is not a function.';
  if (kind === 'kernel' && !problem) return 'No source lines are known for the kernel.';
  if (kind === 'runtime') return 'Its runtime gave it no lines.';
  if (kind === 'jit' || baseName(path) === 'no-image') return 'The profile gives it no lines.';
  return problem ?? `${baseName(path)} has no debug information for this function.`;
}

/**
 * @param {View} view
 * @param {SourceFile} file
 * @param {Map<number, Cost>} hot by descending total
 */
function excerpt(view, file, hot) {
  const numbers = new Set(hot.keys());
  const { context } = view.page;
  for (const line of hot.keys()) {
    for (let near = line - context; near <= line + context; near++) {
      if (near in file.lines) numbers.add(near);
    }
  }
  const title = element('div', { title: file.path }, baseName(file.path));
  if (file.remark) title.append(element('span', { class: 'caution' }, file.remark));
  const titles = ['Self', 'Total'].map((text) => element('div', { class: 'number' }, text));
  const section = element('div', { class: 'excerpt' });
  section.append(element('div', { class: 'row titles' }, ...titles, title));

  const [hottest] = hot.keys();
  const sorted = [...numbers].sort((a, b) => a - b);
  const texts = sorted.map((line) => file.lines[line] ?? '');
  let indent = 0;
  sorted.forEach((line, at) => {
    const startsPassage = sorted[at - 1] !== line - 1;
    if (startsPassage) {
      // A run of consecutive lines loses the indentation that all of them have.
      const passage = texts.slice(at).filter((_, next) => sorted[at + next] === line + next);
      indent = Math.min(...passage.map((text) => text.search(/\S/)).filter((first) => first >= 0));
    }
    const { own, total } = hot.get(line) ?? { own: 0, total: 0 };
    const code = element('code', {}, texts[at].slice(indent));
    const text = element('div', {}, element('span', { class: 'line' }, String(line)), code);
    const figures = [costCell(view, own, 'Self of the line'), costCell(view, total, 'With calls')];
    const row = element('div', { class: 'row' }, ...figures, text);
    row.classList.toggle('hot', total > 0);
    row.classList.toggle('hottest', line === hottest);
    row.classList.toggle('after-gap', at > 0 && startsPassage);
    section.append(row);
  });
  return section;
}
