// Turns the times of a history's timeline into dates, in the zone in which the page was written.

import { clamp } from './dom.js';

/** @import { Clock, Range } from './types.js' */

const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
/** Positions in a date as `toJSON` writes it: `2026-03-01T03:10:00.000Z`. */
const ISO_TIME_START = 11;
const ISO_MINUTES_END = 16;
const ISO_SECONDS_END = 19;
/** The distances that ticks may have. */
const CLOCK_TICKS = [
  ...[1, 2, 5, 10, 15, 30].map((seconds) => seconds * 1000),
  ...[1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * MINUTE_MS),
  ...[1, 2, 7, 14].map((days) => days * DAY_MS),
];
const DAY_NAME = new Intl.DateTimeFormat('en-US', {
  month: 'short',
  day: 'numeric',
  timeZone: 'UTC',
});

/**
 * @param {Clock} clock
 * @param {number} time
 */
function offsetAt({ offsets }, time) {
  return offsets.findLast(({ from }) => from <= time) ?? offsets[0];
}

/**
 * Such as `2026-03-01T03:10`, with seconds only if it has any.
 * @param {Clock} clock
 * @param {number} time
 */
function localTime(clock, time) {
  const date = new Date(clock.origin + time + offsetAt(clock, time).seconds * 1000);
  return (date.toJSON() ?? '').slice(0, date.getUTCSeconds() ? ISO_SECONDS_END : ISO_MINUTES_END);
}

/**
 * A time as `since:` takes it. With its offset it means the same in every zone.
 * @param {Clock} clock
 * @param {number} time
 */
function exactTime(clock, time) {
  const { seconds } = offsetAt(clock, time);
  const size = new Date(Math.abs(seconds) * 1000).toJSON().slice(ISO_TIME_START, ISO_MINUTES_END);
  return localTime(clock, time) + (seconds === 0 ? 'Z' : `${seconds < 0 ? '-' : '+'}${size}`);
}

/**
 * The words of a specification that give the samples of a range.
 * @param {Clock} clock
 * @param {Range} range
 */
export function clockWords(clock, { from, to }) {
  const [since, until] = [from, to].map((time) =>
    exactTime(clock, clamp(time, clock.since ?? 0, clock.until ?? Infinity)));
  return `since:${since} until:${until}`;
}

/**
 * Such as `2026-03-01 03:10 to 03:15 CET`.
 * @param {Clock} clock
 * @param {Range} range
 */
export function describeClockRange(clock, { from, to }) {
  const [startDate, ...startTime] = localTime(clock, from).split('T');
  const [endDate, ...endTime] = localTime(clock, to).split('T');
  const end = endDate === startDate ? endTime : [endDate, ...endTime];
  return [startDate, ...startTime, 'to', ...end, offsetAt(clock, to).name].join(' ');
}

/** @param {Clock} clock */
export function zoneNames({ offsets }) {
  return [...new Set(offsets.map(({ name }) => name))].join('/');
}

/**
 * Ticks at round local times, at least `least` apart. A tick at midnight shows the date.
 * @param {Clock} clock
 * @param {number} length
 * @param {number} least
 * @returns {[time: number, text: string, isDate: boolean][]}
 */
export function clockTicks(clock, length, least) {
  const step = CLOCK_TICKS.find((size) => size >= least) ?? Math.ceil(least / DAY_MS) * DAY_MS;
  const timeEnd = step < MINUTE_MS ? ISO_SECONDS_END : ISO_MINUTES_END;
  /** @type {ReturnType<typeof clockTicks>} */
  const ticks = [];
  clock.offsets.forEach(({ from, seconds }, at) => {
    const shift = clock.origin + seconds * 1000;
    const end = shift + (clock.offsets[at + 1]?.from ?? length);
    for (let local = Math.ceil((shift + from) / step) * step; local < end; local += step) {
      const isDate = local % DAY_MS === 0;
      const time = new Date(local).toJSON().slice(ISO_TIME_START, timeEnd);
      ticks.push([local - shift, isDate ? DAY_NAME.format(local) : time, isDate]);
    }
  });
  return ticks;
}
