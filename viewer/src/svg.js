// The script of the SVG flame graph: zoom and search. The picture is complete without it.

import { fitted } from './names.js';
import { matcher } from './search.js';

/** @import { SvgStacks } from './types.js' */

/** The tolerance for positions, in percent: more than their rounding, and less than any width. */
const SLACK = 0.001;
/** A label's measures in pixels, as `flamegraph.rs` has them. */
const LETTER_WIDTH = 7;
const LABEL_MARGINS = 7;
/** Buttons are parted by an em space, as Chromium ignores `dx` when it aligns a text's end. */
const BUTTON_GAP = '\u2003';

/** @param {string} id */
function svgPart(id) {
  return /** @type {Element} */ (document.getElementById(id));
}

/** @type {SvgStacks} */
const svgStacks = JSON.parse(svgPart('stacks').textContent ?? '');
const framesWidth = Number(svgPart('frames').getAttribute('width'));
const svgFrames = [...svgPart('frames').children].map((node, at) => {
  const [x, width, y] = ['x', 'width', 'y'].map((key) => parseFloat(node.getAttribute(key) ?? ''));
  const label = /** @type {Element} */ (node.querySelector('text'));
  return { node, x, width, y, label, name: at === 0 ? -1 : svgStacks.drawnNames[at - 1] };
});
let searched = '';

/** @param {(typeof svgFrames)[number]} target */
function zoomTo(target) {
  for (const { node, x, width, y, label, name } of svgFrames) {
    const overlaps = x < target.x + target.width - SLACK && x + width > target.x + SLACK;
    node.classList.toggle('outside', !overlaps);
    if (!overlaps) continue;
    const isCaller = y < target.y;
    const share = isCaller ? 1 : width / target.width;
    node.classList.toggle('caller', isCaller);
    node.setAttribute('x', `${isCaller ? 0 : ((x - target.x) / target.width) * 100}%`);
    node.setAttribute('width', `${share * 100}%`);
    const room = share * framesWidth - LABEL_MARGINS;
    const isNarrow = node.classList.toggle('narrow', room < 3 * LETTER_WIDTH);
    const named = svgStacks.names[name] ?? { name: 'all' };
    if (!isNarrow) label.textContent = fitted(named, room, (text) => text.length * LETTER_WIDTH);
  }
}

/**
 * The percentage of the samples that have a match in their stack, whether or not it is drawn.
 * @param {boolean[]} matches for each name
 */
function shareUnder(matches) {
  const { frameNames, depths, totals } = svgStacks;
  let whole = 0;
  let covered = 0;
  let depthOfMatch = Infinity;
  depths.forEach((depth, frame) => {
    if (depth === 0) whole += totals[frame];
    if (depth > depthOfMatch) return;
    const isMatch = matches[frameNames[frame]];
    depthOfMatch = isMatch ? depth : Infinity;
    if (isMatch) covered += totals[frame];
  });
  return (covered / (whole || 1)) * 100;
}

/** @param {string} text */
function search(text) {
  searched = text;
  const { test, problem } = matcher(text);
  const matches = test && svgStacks.names.map((named) => !named.isProgram && test(named));
  for (const { node, name } of svgFrames) {
    node.classList.toggle('unmatched', matches !== null && !matches[name]);
  }
  svgPart('matched').textContent =
    matches ? `${shareUnder(matches).toFixed(2)}% of the total has a match` : problem;
}

function askForSearch() {
  search(prompt('Search for text, or for a /regular expression/', searched) ?? searched);
}

function reset() {
  search('');
  zoomTo(svgFrames[0]);
}

/**
 * Adds a line of explanation to a frame's tooltip. It is not in the file, whose titles keep the
 * form that scripts expect of a flame graph.
 * @param {Element} node
 */
function explainTitle(node) {
  const title = /** @type {Element} */ (node.querySelector('title'));
  const [figures, ...verdict] = (title.textContent ?? '').split('\n');
  const meaning = 'The total of this one box, with all that it calls';
  title.textContent = [figures, meaning, ...verdict].join('\n');
}

for (const frame of svgFrames) {
  frame.node.addEventListener('click', () => zoomTo(frame));
  frame.node.addEventListener('pointerover', () => explainTitle(frame.node), { once: true });
}
svgPart('search').textContent = `${BUTTON_GAP}Search (/)`;
svgPart('search').addEventListener('click', askForSearch);
svgPart('reset').textContent = `${BUTTON_GAP}Reset (Esc)`;
svgPart('reset').addEventListener('click', reset);
addEventListener('keydown', (event) => {
  const act = { '/': askForSearch, Escape: reset }[event.key];
  if (!act) return;
  event.preventDefault();
  act();
});
