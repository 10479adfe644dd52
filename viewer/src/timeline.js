// The timeline: bars of cost over time, or of a level such as live memory. A range that is dragged
// or chosen with the keys filters all the other panes.

import { clockTicks, clockWords, describeClockRange, zoneNames } from './clock.js';
import { clockOf, coverageOf } from './coverage.js';
import { blankContext, byId, clamp, element, onClick, themeValue } from './dom.js';
import { formatAmount } from './format.js';
import { rangeText } from './fragment.js';
import { chosenTasks } from './samples.js';
import { describeShortfall, paintGaps, paintLosses } from './timeline-marks.js';
import { hideTip, showTip } from './tip.js';
import { differs } from './view.js';

/** @import { Go, Range, Span, View } from './types.js' */

const AXIS_HEIGHT = 15;
const LEAST_BAR_WIDTH = 2;
const LEAST_TICK_DISTANCE = 70;
const LAST_TICK_ROOM = 40;

/**
 * The bars of a level, from its change in each slice. A bar of several slices shows the highest.
 * @param {number[]} changes
 * @param {number[]} selectedChanges
 * @param {number} slicesEach
 */
function levelBars(changes, selectedChanges, slicesEach) {
  const all = new Array(Math.ceil(changes.length / slicesEach)).fill(0);
  const selected = all.slice();
  let height = 0;
  let selectedHeight = 0;
  changes.forEach((change, slice) => {
    height += change;
    selectedHeight += selectedChanges[slice];
    const bar = Math.floor(slice / slicesEach);
    if (height < all[bar]) return;
    all[bar] = height;
    selected[bar] = selectedHeight;
  });
  return { slicesEach, all, selected };
}

/**
 * Ticks at round numbers of seconds into the run, in the form that `clockTicks` returns.
 * @param {number} start
 * @param {number} length
 * @param {number} least
 */
function runTicks(start, length, least) {
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  /** @type {ReturnType<typeof clockTicks>} */
  const ticks = [];
  for (let ms = Math.ceil(start / step) * step; ms < start + length; ms += step) {
    ticks.push([ms - start, `${ms / 1000} s`, false]);
  }
  return ticks;
}

export class Timeline {
  /**
   * @param {Span} span
   * @param {Go} go
   */
  constructor(span, go) {
    this.span = span;
    this.go = go;
    /** @type {View | null} */
    this.view = null;
    this.slices = Math.max(1, Math.ceil((span.to - span.from) / span.slice));
    /** The slices at the fixed and at the moving end of the range. */
    this.anchor = 0;
    this.reach = 0;
    this.dragging = false;
    this.bars = { slicesEach: 1, all: [0], selected: [0] };
    /** @type {ReturnType<typeof coverageOf> | null} For each bar of a history. */
    this.coverage = null;
    this.host = byId('timeline');
    this.host.classList.toggle('clock', span.clocks !== null);
    this.canvas = element('canvas');
    this.host.append(this.canvas);
    byId('timeline-pane').hidden = false;

    this.host.addEventListener('pointerdown', (event) => {
      this.host.setPointerCapture(event.pointerId);
      this.dragging = true;
      this.anchor = this.reach = this.sliceAt(event);
      this.paint();
    });
    this.host.addEventListener('pointermove', (event) => {
      this.describeBar(event);
      if (!this.dragging) return;
      this.reach = this.sliceAt(event);
      this.paint();
    });
    this.host.addEventListener('pointerleave', hideTip);
    this.host.addEventListener('lostpointercapture', () => {
      this.dragging = false;
      go({ range: this.range() });
    });
    this.host.addEventListener('keydown', (event) => this.press(event));
    onClick('whole-run', () => go({ range: null }));
    new ResizeObserver(() => {
      if (this.view) this.addUpBars(this.view);
    }).observe(this.host);
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    this.view = view;
    const { range } = view;
    if (range && rangeText(range) !== rangeText(this.range())) {
      this.anchor = this.sliceOf(range.from);
      this.reach = this.sliceOf(range.to - 1);
    }
    if (differs(view, last, 'costs', 'selected', 'palette')) this.addUpBars(view);
  }

  /**
   * Adds the samples up into bars, for all functions and for the selected one, and paints them.
   * @private
   * @param {View} view
   */
  addUpBars(view) {
    const { page, measure, samples, selected } = view;
    const slicesEach = Math.ceil((this.slices * LEAST_BAR_WIDTH) / (this.host.clientWidth || 1));
    // A level's changes are noted in the slices where they happen, and are added up afterwards.
    const step = measure.isLevel ? 1 : slicesEach;
    const all = new Array(Math.ceil(this.slices / step)).fill(0);
    const under = all.slice();
    const isUnder = selected === null ? null : samples.stacks.under(selected);
    /** @type {(time: number, frame: number, value: number) => void} */
    const add = (time, frame, value) => {
      const bar = Math.floor(this.sliceOf(time) / step);
      all[bar] += value;
      if (isUnder?.[frame]) under[bar] += value;
    };
    const { times, ends } = this.span;
    samples.each(chosenTasks(page, view), (frame, value, task) => {
      const time = times[task];
      if (time === null) return;
      add(time, frame, value);
      if (task in ends) add(ends[task], frame, -value);
    });
    this.bars = measure.isLevel
      ? levelBars(all, under, slicesEach)
      : { slicesEach, all, selected: under };
    this.measureCoverage(view);
    this.paint();
  }

  /**
   * @private
   * @param {View} view
   */
  measureCoverage(view) {
    const clock = clockOf(view.page, view);
    if (!clock) return;
    const count = this.bars.all.length;
    const whole = { from: this.span.from, to: this.barRange(count - 1).to };
    this.coverage = coverageOf(view.page, view, whole, count);
    byId('timeline-key').hidden = false;
    byId('gap-key').hidden = this.coverage.shares.every((share) => share >= 1);
    byId('loss-key').hidden = this.coverage.lost.every((samples) => samples === 0);
    byId('zone').textContent = zoneNames(clock);
  }

  /**
   * @private
   * @param {number} bar
   */
  barRange(bar) {
    const length = this.bars.slicesEach * this.span.slice;
    return { from: this.span.from + bar * length, to: this.span.from + (bar + 1) * length };
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  describeBar(event) {
    const { view, coverage, bars } = this;
    const clock = view && clockOf(view.page, view);
    if (!clock || !coverage || this.dragging) return hideTip();
    const bar = Math.floor(this.sliceAt(event) / bars.slicesEach);
    const share = coverage.shares[bar];
    showTip(event, [
      describeClockRange(clock, this.barRange(bar)),
      ...(share > 0 ? [formatAmount(bars.all[bar], view.measure.unit)] : []),
      ...describeShortfall(share, coverage.lost[bar]),
    ]);
  }

  /**
   * @private
   * @param {number} time
   */
  sliceOf(time) {
    return clamp(Math.floor((time - this.span.from) / this.span.slice), 0, this.slices - 1);
  }

  /**
   * @private
   * @returns {Range}
   */
  range() {
    const { from, slice } = this.span;
    const first = Math.min(this.anchor, this.reach);
    const last = Math.max(this.anchor, this.reach);
    return { from: from + first * slice, to: from + (last + 1) * slice };
  }

  /**
   * A range as the specification that gives the same samples.
   * @private
   * @param {Range} range
   */
  specification(range) {
    const sides = this.span.clocks?.map((clock) => clockWords(clock, range));
    if (sides) return sides.length > 1 ? `{ ${sides.join(' } { ')} }` : sides[0];
    const shift = this.span.beforeShift;
    const words = `time:${rangeText(range)}`;
    if (shift === 0) return words;
    return `{ time:${rangeText({ from: range.from - shift, to: range.to - shift })} } { ${words} }`;
  }

  /**
   * @private
   * @param {PointerEvent} event
   */
  sliceAt({ clientX }) {
    const { left, width } = this.canvas.getBoundingClientRect();
    return clamp(Math.floor(((clientX - left) / width) * this.slices), 0, this.slices - 1);
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  press(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction || event.altKey) return;
    event.preventDefault();
    const step = direction * this.bars.slicesEach;
    if (this.view?.range) this.reach = clamp(this.reach + step, 0, this.slices - 1);
    else this.anchor = this.reach = 0;
    if (!event.shiftKey) this.anchor = this.reach;
    this.go({ range: this.range() }, 'walking the timeline');
  }

  /** @private */
  paint() {
    const { clientWidth: width, clientHeight: height } = this.host;
    const context = blankContext(this.canvas, width, height);
    const floor = height - AXIS_HEIGHT;
    const perMs = width / (this.slices * this.span.slice);
    const { slicesEach, all, selected } = this.bars;
    const step = slicesEach * this.span.slice * perMs;
    const scale = (floor - 3) / (Math.max(...all) || 1);
    if (this.coverage) {
      paintGaps(context, this.coverage.shares, step, floor);
      paintLosses(context, this.coverage.lost, step, floor);
    }
    for (const bars of [all, selected]) {
      context.fillStyle = themeValue(bars === all ? 'bar' : 'accent');
      bars.forEach((value, bar) => {
        context.fillRect(bar * step, floor, step > 4 ? step - 1 : step, -value * scale);
      });
    }

    const range = this.dragging ? this.range() : this.view?.range;
    if (range) {
      const [left, right] = [range.from, range.to].map((time) => (time - this.span.from) * perMs);
      context.fillStyle = themeValue('veil');
      context.fillRect(0, 0, left, floor);
      context.fillRect(right, 0, width - right, floor);
      context.strokeStyle = themeValue('accent');
      context.strokeRect(left + 0.5, 0.5, right - left - 1, floor - 1);
    }
    this.showCaption(range);
    this.paintAxis(context, perMs);
  }

  /**
   * @private
   * @param {Range | null} [range]
   */
  showCaption(range) {
    const { view } = this;
    const { isLevel, unit } = view?.measure ?? {};
    const top = isLevel && unit ? `Up to ${formatAmount(Math.max(...this.bars.all), unit)}. ` : '';
    byId('range').textContent = range ? this.specification(range) : `${top}Drag to choose a range`;
    byId('whole-run').hidden = !range;
    const part = view && range && this.coverage && coverageOf(view.page, view, range, 1);
    const words = part ? describeShortfall(part.shares[0], part.lost[0]) : [];
    byId('shortfall').textContent = words.join(', ');
  }

  /**
   * @private
   * @param {CanvasRenderingContext2D} context
   * @param {number} perMs pixels for each millisecond
   */
  paintAxis(context, perMs) {
    const { clientWidth: width, clientHeight: height } = this.host;
    const start = this.span.from - (this.view?.before ? this.span.beforeShift : 0);
    const least = Math.max(1, LEAST_TICK_DISTANCE / perMs);
    const clock = this.view && clockOf(this.view.page, this.view);
    const length = (width - LAST_TICK_ROOM) / perMs;
    const ticks = clock ? clockTicks(clock, length, least) : runTicks(start, length, least);
    for (const [time, text, isDate] of ticks) {
      context.fillStyle = themeValue(isDate ? 'text' : 'faint');
      context.font = `${isDate ? 'bold ' : ''}10px ${themeValue('sans')}`;
      context.fillRect(Math.round(time * perMs), height - AXIS_HEIGHT, 1, AXIS_HEIGHT - 3);
      context.fillText(text, time * perMs + 4, height - 3);
    }
  }
}
