// The colours of frames: by the sort of code, or in a comparison by how a function changed.

import { themeValue } from './dom.js';

/** @import { Comparison, Kind, Page, Verdict } from './types.js' */

/** @typedef {Kind | Verdict} Tint */

/** @type {Record<Tint, { label: string, hue: number, chroma: number, paler?: number }>} */
const TINTS = {
  root: { label: '', hue: 260, chroma: 0.012 },
  program: { label: 'program', hue: 50, chroma: 0.115 },
  library: { label: 'library', hue: 88, chroma: 0.1 },
  kernel: { label: 'kernel', hue: 240, chroma: 0.085 },
  jit: { label: 'JIT', hue: 155, chroma: 0.1 },
  runtime: { label: 'runtime', hue: 355, chroma: 0.1 },
  marker: { label: 'marker', hue: 310, chroma: 0.08 },
  slower: { label: 'slower', hue: 25, chroma: 0.16 },
  faster: { label: 'faster', hue: 245, chroma: 0.13 },
  grew: { label: 'grew', hue: 25, chroma: 0.16 },
  shrank: { label: 'shrank', hue: 245, chroma: 0.13 },
  noise: { label: 'within noise', hue: 260, chroma: 0.012, paler: -0.04 },
  untested: { label: 'untested', hue: 90, chroma: 0.02, paler: 0.1 },
};

/** There are few shades, as a canvas caches only so many of the colours that it has parsed. */
const SHADES = [0, 1, -0.5, 0.5, -1];

export class Palette {
  /**
   * @param {Page} page
   * @param {Comparison | null} comparison
   */
  constructor(page, comparison) {
    this.theme = document.documentElement.dataset.theme;
    this.lightness = Number(themeValue('frame-lightness'));
    this.comparison = comparison;
    this.changes = new Map(comparison?.changes.map((change) => [change.fn, change]));
    /** @type {Tint[]} */
    this.tints = page.functions.map(({ kind }, fn) => {
      if (!comparison || kind === 'root') return kind;
      return this.changes.get(fn)?.verdict ?? 'untested';
    });
    /** @type {string[]} */
    this.colours = [];
  }

  /** Whether the theme has changed since the palette was made. */
  isStale() {
    return this.theme !== document.documentElement.dataset.theme;
  }

  /**
   * In a comparison, the reason for a function's colour.
   * @param {number} fn
   */
  finding(fn) {
    return this.changes.get(fn)?.summary ?? this.comparison?.untested ?? '';
  }

  /**
   * @private
   * @param {Tint} tint
   * @param {number} shade from -1 to 1, which sets neighbours apart
   */
  mix(tint, shade) {
    const { hue, chroma, paler = 0 } = TINTS[tint];
    return `oklch(${this.lightness + paler + shade * 0.02} ${chroma} ${hue + shade * 7})`;
  }

  /** @param {number} fn -1 for the box that holds everything */
  colour(fn) {
    if (fn < 0) return this.mix('root', 0);
    return (this.colours[fn] ??= this.mix(this.tints[fn], SHADES[fn % SHADES.length]));
  }

  /**
   * The colours in use, with what they mean.
   * @param {Float64Array} totals of each function
   */
  legend(totals) {
    /** @param {Tint} tint */
    const isUsed = (tint) => {
      let fn = this.tints.indexOf(tint);
      while (fn >= 0 && totals[fn] === 0) fn = this.tints.indexOf(tint, fn + 1);
      return fn >= 0;
    };
    return /** @type {Tint[]} */ (Object.keys(TINTS))
      .filter((tint) => TINTS[tint].label && isUsed(tint))
      .map((tint) => ({ label: TINTS[tint].label, colour: this.mix(tint, 0) }));
  }
}
