// The colours of frames: by the sort of code, or in a comparison by how a function changed.

import { themeValue } from './dom.js';

/** @import { Kind, Measure, Page } from './types.js' */

/** @typedef {Kind | 'slower' | 'faster' | 'unchanged'} Tint */

/** @type {Record<Tint, { label: string, hue: number, chroma: number }>} */
const TINTS = {
  root: { label: '', hue: 260, chroma: 0.012 },
  program: { label: 'program', hue: 50, chroma: 0.115 },
  library: { label: 'library', hue: 88, chroma: 0.1 },
  kernel: { label: 'kernel', hue: 240, chroma: 0.085 },
  jit: { label: 'JIT', hue: 155, chroma: 0.1 },
  marker: { label: 'marker', hue: 310, chroma: 0.08 },
  slower: { label: 'slower', hue: 25, chroma: 0.16 },
  faster: { label: 'faster', hue: 245, chroma: 0.13 },
  unchanged: { label: 'within noise', hue: 260, chroma: 0.008 },
};

/** Few, as a canvas remembers only so many of the colours that it has parsed. */
const SHADES = [0, 1, -0.5, 0.5, -1];

export class Palette {
  /**
   * @param {Page} page
   * @param {Measure} event
   */
  constructor(page, event) {
    this.lightness = Number(themeValue('frame-lightness'));
    this.changes = new Map(event.changes?.map((change) => [change.fn, change]));
    /** @type {Tint[]} */
    this.tints = page.functions.map(({ kind }, fn) => {
      if (!event.changes || kind === 'root') return kind;
      return this.changes.get(fn)?.verdict ?? 'unchanged';
    });
    /** @type {string[]} */
    this.colours = [];
  }

  /**
   * @private
   * @param {Tint} tint
   * @param {number} shade from -1 to 1, which sets neighbours apart
   */
  mix(tint, shade) {
    const { hue, chroma } = TINTS[tint];
    return `oklch(${this.lightness + shade * 0.03} ${chroma} ${hue + shade * 7})`;
  }

  /** @param {number} fn -1 for the box that holds everything */
  colour(fn) {
    if (fn < 0) return this.mix('root', 0);
    return (this.colours[fn] ??= this.mix(this.tints[fn], SHADES[fn % SHADES.length]));
  }

  /** The colours in use, with what they mean. */
  legend() {
    const used = new Set(this.tints);
    return /** @type {Tint[]} */ (Object.keys(TINTS))
      .filter((tint) => used.has(tint) && TINTS[tint].label)
      .map((tint) => ({ label: TINTS[tint].label, colour: this.mix(tint, 0) }));
  }
}
