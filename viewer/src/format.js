// Figures as text.

/** @import { Unit } from './types.js' */

const WHOLE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 3,
});
const THREE_DIGITS = new Intl.NumberFormat('en-US', {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
  roundingPriority: 'morePrecision',
  maximumFractionDigits: 0,
});

/** @type {[number, string][]} */
const TIME_UNITS = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs']];
/** @type {[number, string][]} Powers of two, as pprof has them. */
const SIZE_UNITS = [[2 ** 40, 'TB'], [2 ** 30, 'GB'], [2 ** 20, 'MB'], [2 ** 10, 'kB']];

/** @param {number} value */
export function formatCount(value) {
  return WHOLE.format(value);
}

/** @param {number} nanoseconds */
export function formatTime(nanoseconds) {
  for (const [size, unit] of TIME_UNITS) {
    // A value that would round to 1,000 of the smaller unit takes this one.
    if (nanoseconds >= size * 0.9995) return `${THREE_DIGITS.format(nanoseconds / size)} ${unit}`;
  }
  return nanoseconds === 0 ? '0' : `${Math.round(nanoseconds)} ns`;
}

/** @param {number} bytes */
function formatSize(bytes) {
  for (const [size, unit] of SIZE_UNITS) {
    if (bytes >= size) return `${(bytes / size).toFixed(2)} ${unit}`;
  }
  return `${formatCount(bytes)} B`;
}

/**
 * @param {number} value
 * @param {Unit} unit
 */
export function formatValue(value, unit) {
  if (unit === 'nanoseconds') return formatTime(value);
  if (unit === 'bytes') return formatSize(value);
  return unit === 'events' && value >= 1e6 ? COMPACT.format(value) : formatCount(value);
}

/**
 * A value with its unit, such as `3 samples`.
 * @param {number} value
 * @param {Unit} unit
 */
export function formatAmount(value, unit) {
  if (unit === 'nanoseconds' || unit === 'bytes') return formatValue(value, unit);
  return `${formatValue(value, unit)} ${value === 1 ? unit.replace(/s$/, '') : unit}`;
}

/**
 * How many letters the longest value up to `whole` has.
 * @param {number} whole
 * @param {Unit} unit
 */
export function longestValue(whole, unit) {
  const longest = { nanoseconds: 9.99e6, bytes: 999 * 2 ** 20, events: 999_999 }[unit] ?? whole;
  return Math.max(...[whole, longest].map((value) => formatValue(value, unit).length));
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  const percent = whole > 0 ? (part / whole) * 100 : 0;
  return percent > 0 && percent < 0.005 ? '<0.01%' : `${percent.toFixed(2)}%`;
}

/**
 * @param {number} before
 * @param {number} after
 */
export function formatChange(before, after) {
  if (before === after) return '0%';
  if (before === 0) return 'new';
  if (after === 0) return 'gone';
  const percent = Math.abs(after / before - 1) * 100;
  return `${after > before ? '+' : '−'}${percent.toFixed(1)}%`;
}
