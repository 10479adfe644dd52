// The state as the fragment of a URL, such as `#time=0.5-1.2&select=parse&search=hash`.
//
// It holds names and not positions, so a link still means the same after the page is written anew.
// A field that names something which the page lacks keeps its default.

import { isFilterable } from './view.js';

/** @import { Named, Page, Range, State } from './types.js' */

const LONGEST_KEY = 40;

/**
 * What the page shows when it is opened.
 * @param {Page} page
 * @returns {State}
 */
export function firstState(page) {
  return {
    tab: page.events.length > 0 ? 'samples' : 'timings',
    event: Math.max(0, page.events.findIndex(({ isDefault }) => isDefault)),
    before: false,
    choices: page.facets.map(() => null),
    range: null,
    focus: null,
    hidden: [],
    inverted: false,
    zoom: [],
    selected: null,
    search: '',
    timedRow: 0,
    maximised: null,
  };
}

/**
 * A range in seconds, as `time:` takes it.
 * @param {Range} range
 */
export function rangeText({ from, to }, origin = 0) {
  return `${(origin + from) / 1000}-${(origin + to) / 1000}`;
}

/**
 * Reads a range in seconds. An end that is left out is that of the run.
 * @param {string} text
 * @param {Range} run
 * @param {number} origin
 */
function parseRange(text, run, origin) {
  const [start, end] = text.split('-');
  if (end === undefined) return null;
  /** @param {string} seconds */
  const onTimeline = (seconds) => Math.round(Number(seconds) * 1000) - origin;
  const from = start ? onTimeline(start) : run.from;
  const to = end ? onTimeline(end) : run.to;
  return from < to && Number.isFinite(to) ? { from, to } : null;
}

/** @param {string} text */
function checksum(text) {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) >>> 0;
  return sum.toString(36);
}

/**
 * A short key for each event or function, which can stand in a URL. A plain name is its own key.
 * Any other is cut down and gets a checksum, and namesakes are numbered: `parse`, `parse*2`.
 */
class Keys {
  /** @param {Named[]} things */
  constructor(things) {
    /** @type {Map<string, number>} */
    const uses = new Map();
    this.things = things;
    this.keys = things.map(({ name, shorter }) => {
      const plain = (shorter?.at(-1) ?? name).slice(0, LONGEST_KEY).replace(/[^\w.:-]/g, '');
      const key = plain && plain === name ? name : `${plain}.${checksum(name)}`;
      const use = (uses.get(key) ?? 0) + 1;
      uses.set(key, use);
      return use > 1 ? `${key}*${use}` : key;
    });
  }

  /** @param {(number | null)[]} positions */
  encode(...positions) {
    return positions.flatMap((at) => (at === null ? [] : this.keys[at])).join(';');
  }

  /** @param {string | null} text */
  decode(text) {
    return (text?.split(';') ?? []).map((key) => this.find(key)).filter((at) => at >= 0);
  }

  /**
   * The position of a key's thing, or -1. Someone who types a link writes a name as the page shows
   * it, so that is accepted too if only one thing has it.
   * @private
   * @param {string} key
   */
  find(key) {
    if (this.keys.includes(key)) return this.keys.indexOf(key);
    const called = this.things.filter(({ name, shorter = [] }) => [name, ...shorter].includes(key));
    return called.length === 1 ? this.things.indexOf(called[0]) : -1;
  }
}

export class Fragment {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.first = firstState(page);
    /** In a link, a history's times count from the epoch, since its own start moves on. */
    this.origin = page.timeline?.clocks?.at(-1)?.origin ?? 0;
    this.events = new Keys(page.events);
    this.functions = new Keys(page.functions);
  }

  /**
   * The fragment for a state, without the `#`. It is empty for the first state.
   * @param {State} state
   */
  encode(state) {
    const { page, first, events, functions } = this;
    const labels = page.facets.map(({ key, choices }, at) =>
      [`label:${key}`, choices[state.choices[at] ?? -1]?.value]);
    const fields = [
      ['tab', state.tab !== first.tab && state.tab],
      ['event', state.event !== first.event && events.encode(state.event)],
      ['show', state.before && 'before'],
      ...labels,
      ['time', state.range && rangeText(state.range, this.origin)],
      ['focus', functions.encode(state.focus)],
      ['hide', functions.encode(...state.hidden)],
      ['graph', state.inverted && 'inverted'],
      ['zoom', functions.encode(...state.zoom)],
      ['select', functions.encode(state.selected)],
      ['search', state.search],
      ['row', state.timedRow > 0 && String(state.timedRow)],
      ['pane', state.maximised],
    ];
    const given = /** @type {string[][]} */ (fields.filter(([, value]) => value));
    return String(new URLSearchParams(given)).replace(/%3A|%3B|%2F/g, decodeURIComponent);
  }

  /**
   * @param {string} text without the `#`
   * @returns {State}
   */
  decode(text) {
    const { page, first, events, functions } = this;
    const fields = new URLSearchParams(text);
    const choices = page.facets.map((facet) => {
      const at = facet.choices.findIndex(({ value }) => value === fields.get(`label:${facet.key}`));
      return at < 0 ? null : at;
    });
    /** @param {number} fn */
    const isFunction = (fn) => isFilterable(page, fn);
    return {
      tab: page.timings && fields.get('tab') === 'timings' ? 'timings' : first.tab,
      event: events.decode(fields.get('event'))[0] ?? first.event,
      before: page.firstTaskAfter > 0 && fields.get('show') === 'before',
      choices,
      range: page.timeline && parseRange(fields.get('time') ?? '', page.timeline, this.origin),
      focus: functions.decode(fields.get('focus')).find(isFunction) ?? null,
      hidden: functions.decode(fields.get('hide')).filter(isFunction),
      inverted: fields.get('graph') === 'inverted',
      zoom: functions.decode(fields.get('zoom')),
      selected: functions.decode(fields.get('select'))[0] ?? null,
      search: fields.get('search') ?? '',
      timedRow: Number(fields.get('row')) || 0,
      maximised: fields.get('pane'),
    };
  }
}
