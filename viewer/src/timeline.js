// Cost over time. A range, dragged or chosen with the keys, filters everything else.

import { eachSample } from './costs.js';
import { blankContext, byId, clamp, element, themeValue } from './dom.js';

/** @import { Actions, Range, View } from './types.js' */

const AXIS_HEIGHT = 15;
const LEAST_BAR_WIDTH = 2;
const LEAST_TICK_DISTANCE = 70;

export class Timeline {
  /**
   * @param {View} view
   * @param {Actions} actions
   * @param {number} sliceMs
   */
  constructor(view, actions, sliceMs) {
    this.view = view;
    this.actions = actions;
    this.sliceMs = sliceMs;
    const last = view.page.tasks.times.reduce((a, b) => Math.max(a ?? 0, b ?? 0)) ?? 0;
    this.slices = Math.floor(last / sliceMs) + 1;
    /** The slices at the fixed and at the moving end of the range. */
    this.anchor = 0;
    this.reach = 0;
    this.dragging = false;
    this.bars = { slicesEach: 1, all: [0], selected: [0] };
    this.host = byId('timeline');
    this.canvas = element('canvas');
    this.host.append(this.canvas);
    byId('time').hidden = false;

    this.host.addEventListener('pointerdown', (event) => {
      this.host.setPointerCapture(event.pointerId);
      this.dragging = true;
      this.anchor = this.reach = this.sliceAt(event);
      this.paint();
    });
    this.host.addEventListener('pointermove', (event) => {
      if (!this.dragging) return;
      this.reach = this.sliceAt(event);
      this.paint();
    });
    this.host.addEventListener('lostpointercapture', () => {
      this.dragging = false;
      actions.filter({ range: this.range() });
    });
    this.host.addEventListener('keydown', (event) => this.press(event));
    byId('whole-run').addEventListener('click', () => actions.filter({ range: null }));
    new ResizeObserver(() => this.show(this.view)).observe(this.host);
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    const { page, costs, filter, selected } = view;
    const slicesEach = Math.ceil((this.slices * LEAST_BAR_WIDTH) / (this.host.clientWidth || 1));
    const all = new Array(Math.ceil(this.slices / slicesEach)).fill(0);
    this.bars = { slicesEach, all, selected: all.slice() };
    const { stacks } = costs;
    const isUnder = new Uint8Array(stacks.count);
    for (const frame of selected === null ? [] : stacks.outermost(selected)) {
      isUnder.fill(1, frame, stacks.ends[frame]);
    }
    eachSample(page, { ...filter, range: null }, (frame, value, task) => {
      const time = page.tasks.times[task];
      if (time === null) return;
      const bar = Math.floor(time / this.sliceMs / slicesEach);
      all[bar] += value;
      if (isUnder[frame]) this.bars.selected[bar] += value;
    });
    this.paint();
  }

  /**
   * @private
   * @returns {Range}
   */
  range() {
    const [first, last] = [Math.min(this.anchor, this.reach), Math.max(this.anchor, this.reach)];
    return { from: first * this.sliceMs, to: (last + 1) * this.sliceMs };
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
    if (this.view.filter.range) this.reach = clamp(this.reach + step, 0, this.slices - 1);
    else this.anchor = this.reach = 0;
    if (!event.shiftKey) this.anchor = this.reach;
    this.actions.filter({ range: this.range() });
  }

  /** @private */
  paint() {
    const { clientWidth: width, clientHeight: height } = this.host;
    const context = blankContext(this.canvas, width, height);
    const floor = height - AXIS_HEIGHT;
    const perMs = width / (this.slices * this.sliceMs);
    const { slicesEach, all, selected } = this.bars;
    const step = slicesEach * this.sliceMs * perMs;
    const scale = (floor - 3) / Math.max(1, ...all);
    for (const bars of [all, selected]) {
      context.fillStyle = themeValue(bars === all ? 'bar' : 'accent');
      bars.forEach((value, bar) => {
        context.fillRect(bar * step, floor, step > 4 ? step - 1 : step, -value * scale);
      });
    }

    const range = this.dragging ? this.range() : this.view.filter.range;
    if (range) {
      const [left, right] = [range.from * perMs, range.to * perMs];
      context.fillStyle = themeValue('veil');
      context.fillRect(0, 0, left, floor);
      context.fillRect(right, 0, width - right, floor);
      context.strokeStyle = themeValue('accent');
      context.strokeRect(left + 0.5, 0.5, right - left - 1, floor - 1);
    }
    const words = range ? `time:${range.from / 1000}-${range.to / 1000}` : 'Drag to choose a range';
    byId('range').textContent = words;
    byId('whole-run').hidden = !range;

    const least = Math.max(1, LEAST_TICK_DISTANCE / perMs);
    const power = 10 ** Math.floor(Math.log10(least));
    const tick = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    context.fillStyle = themeValue('faint');
    context.font = `10px ${themeValue('sans')}`;
    for (let ms = 0; ms * perMs < width - 30; ms += tick) {
      context.fillRect(Math.round(ms * perMs), floor, 1, AXIS_HEIGHT - 3);
      context.fillText(`${ms / 1000} s`, ms * perMs + 4, height - 3);
    }
  }
}
