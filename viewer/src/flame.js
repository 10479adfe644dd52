// The flame graph: a canvas the size of its window, which draws the rows that are scrolled to.

import { blankContext, byId, clamp, element, themeValue } from './dom.js';
import { FlameTree } from './flame-tree.js';
import { splitScope } from './format.js';
import { describeBox, hideTip, showTip } from './tip.js';

/** @import { Box } from './flame-tree.js' */
/** @import { Actions, View } from './types.js' */

const BOX_HEIGHT = 19;
const LEAST_BOX_WIDTH = 0.75;
const LEAST_LABELLED_WIDTH = 28;
const LABEL_MARGIN = 4;

export class Flame {
  /**
   * @param {View} view
   * @param {Actions} actions
   */
  constructor(view, actions) {
    this.view = view;
    this.actions = actions;
    this.tree = new FlameTree(view.costs, view.other, view.inverted);
    this.zoom = this.tree.root;
    /** Where the keyboard is. */
    this.cursor = this.tree.root;
    /** @type {Box[][]} */
    this.rows = [];
    this.width = 0;
    this.pendingPaint = 0;
    this.window = byId('flame');
    this.canvas = element('canvas');
    this.extent = element('div', {}, this.canvas);
    this.window.append(this.extent);

    this.canvas.addEventListener('mousemove', (event) => this.hover(event));
    this.canvas.addEventListener('mouseleave', hideTip);
    this.canvas.addEventListener('click', (event) => {
      const box = this.boxAt(event);
      if (!box) return;
      hideTip();
      this.zoom = box;
      this.moveTo(box);
    });
    this.window.addEventListener('keydown', (event) => this.press(event));
    for (const type of ['scroll', 'focus', 'blur']) {
      this.window.addEventListener(type, () => this.repaint());
    }
    byId('unzoom').addEventListener('click', () => this.resetZoom());
    new ResizeObserver(() => this.layOut()).observe(this.window);
  }

  /** @param {View} view */
  show(view) {
    if (view.costs !== this.tree.costs || view.inverted !== this.tree.inverted) {
      const turned = view.inverted !== this.tree.inverted;
      this.tree = new FlameTree(view.costs, view.other, view.inverted);
      this.zoom = turned ? this.tree.root : this.tree.counterpart(this.zoom);
      this.cursor = this.zoom;
      if (turned) this.window.scrollTop = 0;
    }
    const isSelectedElsewhere = view.selected !== this.view.selected;
    this.view = view;
    this.layOut();
    if (isSelectedElsewhere && view.selected !== this.cursor.fn) this.revealSelection();
  }

  /**
   * Moves the cursor to the widest box of the selected function, if one is drawn.
   * @private
   */
  revealSelection() {
    const boxes = this.rows.flatMap((row) => row.filter(({ fn }) => fn === this.view.selected));
    if (boxes.length === 0) return;
    this.cursor = boxes.reduce((widest, box) => (box.total > widest.total ? box : widest));
    this.scrollToCursor();
  }

  /**
   * Keeps the cursor in the upper part of the window, so that what it calls is seen too.
   * @private
   */
  scrollToCursor() {
    const { scrollTop, clientHeight } = this.window;
    const top = this.cursor.depth * BOX_HEIGHT;
    const room = Math.floor((clientHeight * 0.6) / BOX_HEIGHT) * BOX_HEIGHT;
    this.window.scrollTop = clamp(scrollTop, top - room, top - BOX_HEIGHT);
    this.repaint();
  }

  /** @private */
  resetZoom() {
    this.zoom = this.cursor = this.tree.root;
    this.layOut();
    this.scrollToCursor();
  }

  /**
   * @private
   * @param {Box} box
   */
  moveTo(box) {
    this.cursor = box;
    if (box.depth < this.zoom.depth) this.zoom = box;
    this.actions.select(box.fn < 0 ? null : box.fn);
    this.scrollToCursor();
  }

  /** @private */
  layOut() {
    this.width = this.window.clientWidth;
    const least = (this.zoom.total * LEAST_BOX_WIDTH) / this.width;
    this.rows = this.tree.rows(this.zoom, least);
    this.extent.style.height = `${this.rows.length * BOX_HEIGHT}px`;
    byId('unzoom').hidden = this.zoom === this.tree.root;
    this.repaint();
  }

  /**
   * A box's left edge and width.
   * @private
   * @param {Box} box
   */
  span(box) {
    const { width } = this;
    if (box.depth <= this.zoom.depth) return [0, width];
    const scale = width / this.zoom.total;
    return [(box.start - this.zoom.start) * scale, box.total * scale];
  }

  /**
   * Paints once before the next frame, however often it is asked.
   * @private
   */
  repaint() {
    cancelAnimationFrame(this.pendingPaint);
    this.pendingPaint = requestAnimationFrame(() => this.paint());
    const text = describeBox(this.view, this.cursor).slice(0, 2).join('  ·  ');
    // A screen reader speaks every write.
    if (byId('flame-status').textContent !== text) byId('flame-status').textContent = text;
  }

  /** @private */
  paint() {
    const { page, palette, matches, selected } = this.view;
    const { clientHeight, scrollTop } = this.window;
    const height = Math.min(clientHeight, this.rows.length * BOX_HEIGHT);
    const context = blankContext(this.canvas, this.width, height);
    const [ink, outline] = [themeValue('frame-ink'), themeValue('text')];
    context.font = `12px ${themeValue('sans')}`;
    context.textBaseline = 'middle';
    context.strokeStyle = outline;
    const hasFocus = this.window.matches(':focus-visible');
    const first = Math.floor(scrollTop / BOX_HEIGHT);
    for (const box of this.rows.slice(first, first + height / BOX_HEIGHT + 2).flat()) {
      const [x, width] = this.span(box);
      const y = box.depth * BOX_HEIGHT - scrollTop;
      const inner = width > 3 ? width - 1 : width;
      const faded = matches ? !matches[box.fn] : box.depth < this.zoom.depth;
      context.globalAlpha = faded ? 0.3 : 1;
      context.fillStyle = palette.colour(box.fn);
      context.fillRect(x, y, inner, BOX_HEIGHT - 1);
      context.globalAlpha = faded ? 0.6 : 1;
      if (width >= LEAST_LABELLED_WIDTH) {
        const name = box.fn < 0 ? 'all' : page.functions[box.fn].name;
        context.fillStyle = faded ? outline : ink;
        const label = fitted(context, name, inner - 2 * LABEL_MARGIN);
        context.fillText(label, x + LABEL_MARGIN, y + BOX_HEIGHT / 2);
      }
      const isCursor = hasFocus && box === this.cursor;
      if (isCursor || box.fn === selected) {
        const line = (context.lineWidth = Math.min(isCursor ? 2.5 : 1.5, inner / 2));
        context.strokeRect(x + line / 2, y + line / 2, inner - line, BOX_HEIGHT - 1 - line);
      }
    }
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  boxAt({ offsetX, offsetY }) {
    const row = this.rows[Math.floor((offsetY + this.window.scrollTop) / BOX_HEIGHT)];
    return row?.find((box) => {
      const [x, width] = this.span(box);
      return offsetX >= x && offsetX < x + width;
    });
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  hover(event) {
    const box = this.boxAt(event);
    this.canvas.style.cursor = box ? 'pointer' : '';
    if (box) showTip(event, describeBox(this.view, box));
    else hideTip();
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  press(event) {
    const { cursor } = this;
    const row = this.rows[cursor.depth] ?? [];
    /** @type {Record<string, () => Box | null | undefined>} */
    const moves = {
      ArrowUp: () => cursor.parent,
      ArrowDown: () => this.tree.children(cursor).toSorted((a, b) => b.total - a.total)[0],
      ArrowLeft: () => row.findLast((box) => box.start < cursor.start),
      ArrowRight: () => row.find((box) => box.start > cursor.start),
      Enter: () => (this.zoom = cursor),
    };
    if (!(event.key in moves) || event.altKey) return;
    event.preventDefault();
    const box = moves[event.key]();
    if (box) this.moveTo(box);
  }
}

/**
 * `name`, cut to fit: first its scope goes, and then its end.
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {number} room
 */
function fitted(context, name, room) {
  let shown = name.slice(0, room / 3);
  let { width } = context.measureText(shown);
  if (shown === name && width <= room) return name;
  const [scope, rest] = splitScope(name);
  if (scope) return fitted(context, rest, room);
  do {
    shown = shown.slice(0, Math.min(shown.length - 1, (shown.length * room) / width));
    width = context.measureText(`${shown}…`).width;
  } while (width > room && shown);
  return `${shown}…`;
}
