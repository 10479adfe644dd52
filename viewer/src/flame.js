// The flame graph: a canvas the size of its window, which draws the rows that are scrolled to.

import { swatch } from './cells.js';
import { blankContext, byId, clamp, element, onClick, themeValue } from './dom.js';
import { FlameTree, pathTo } from './flame-tree.js';
import { formatShare } from './format.js';
import { fitted } from './names.js';
import { Caption } from './panes.js';
import { boxFigures, describeBox, hideTip, showTip } from './tip.js';
import { differs } from './view.js';

/** @import { Box } from './flame-tree.js' */
/** @import { Go, Named, View } from './types.js' */

/** Lengths are in CSS pixels. */
const BOX_HEIGHT = 19;
const LEAST_BOX_WIDTH = 0.75;
const LEAST_LABELLED_WIDTH = 28;
const LEAST_CURSOR_WIDTH = 6;
const LABEL_MARGIN = 4;
const SELECTION_OUTLINE = 1.5;
const CURSOR_OUTLINE = 2.5;
/** @type {Named} */
const EVERYTHING = { name: 'all' };

/** The boxes of one view that are wide enough to draw, and where they lie. */
class FlameLayout {
  /**
   * @param {View} view
   * @param {FlameTree} tree
   * @param {number} width
   */
  constructor(view, tree, width) {
    this.view = view;
    this.tree = tree;
    this.width = width;
    this.zoom = tree.find(view.zoom);
    this.rows = tree.rows(this.zoom, (this.zoom.total * LEAST_BOX_WIDTH) / width);
    if (this.undrawn() > 0) this.rows[this.zoom.depth + 1] ??= [];
  }

  /**
   * A box's left edge and width.
   * @param {Box} box
   */
  span(box) {
    const { width, zoom } = this;
    if (box.depth <= zoom.depth) return [0, width];
    const scale = width / zoom.total;
    return [(box.start - zoom.start) * scale, box.total * scale];
  }

  /** @param {Box} box */
  isDrawn(box) {
    return this.rows[box.depth]?.includes(box) ?? false;
  }

  /**
   * The widest drawn box of some functions. The callers of the zoomed box come last.
   * @param {(fn: number) => boolean} isWanted
   * @returns {Box | undefined}
   */
  widest(isWanted) {
    const boxes = this.rows.flatMap((row) => row.filter(({ fn }) => isWanted(fn)));
    const inside = boxes.filter(({ depth }) => depth >= this.zoom.depth);
    return inside.sort((a, b) => b.total - a.total)[0] ?? boxes.at(-1);
  }

  /**
   * The cost of the zoomed box's children that are too narrow to draw, in an inverted graph. They
   * lie together at the right, where a blank would pass for the zoomed box's own cost.
   */
  undrawn() {
    const { view, zoom, rows } = this;
    if (!view.inverted || view.page.functions[zoom.fn]?.kind === 'root') return 0;
    return (rows[zoom.depth + 1] ?? []).reduce((rest, box) => rest - box.total, zoom.total);
  }

  /** @param {Box} box */
  nameOf({ fn }) {
    return this.view.page.functions[fn] ?? EVERYTHING;
  }
}

export class Flame {
  /** @param {Go} go */
  constructor(go) {
    this.go = go;
    this.caption = new Caption('flame');
    /** `show` sets the layout and the cursor before any event can come. */
    this.layout = /** @type {FlameLayout} */ (/** @type {unknown} */ (null));
    /** The box that the arrow keys move from. */
    this.cursor = /** @type {Box} */ (/** @type {unknown} */ (null));
    this.pendingPaint = 0;
    this.window = byId('flame');
    this.canvas = element('canvas');
    this.extent = element('div', {}, this.canvas);
    this.window.append(this.extent);

    this.canvas.addEventListener('mousemove', (event) => this.hover(event));
    this.canvas.addEventListener('mouseleave', hideTip);
    this.canvas.addEventListener('click', (event) => {
      const box = this.boxAt(event);
      if (box) this.moveTo(box, true);
    });
    this.window.addEventListener('keydown', (event) => this.press(event));
    for (const type of ['scroll', 'focus', 'blur']) {
      this.window.addEventListener(type, () => this.repaint());
    }
    onClick('unzoom', () => go({ zoom: [] }));
    this.sizes = new ResizeObserver(() => this.followSize());
  }

  /**
   * @param {View} view
   * @param {View | null} last
   */
  show(view, last) {
    const { costs, other, inverted, matches, palette } = view;
    const isNewTree = differs(view, last, 'costs', 'inverted');
    const tree = isNewTree ? new FlameTree(costs, other, inverted) : this.layout.tree;
    const keepsCursor = last !== null && this.cursor.fn === view.selected;
    if (isNewTree) this.cursor = tree.find(keepsCursor ? pathTo(this.cursor) : []);
    this.layOut(view, tree);
    if (!last) this.sizes.observe(this.window);
    if (differs(view, last, 'zoom', 'inverted')) this.scrollTo(this.layout.zoom, 0.25);
    if (differs(view, last, 'costs', 'inverted', 'zoom', 'selected')) {
      hideTip();
      this.scrollTo(this.cursor);
    } else if (matches && differs(view, last, 'matches')) {
      this.scrollTo(this.layout.widest((fn) => matches[fn]) ?? this.cursor);
    }
    byId('unzoom').hidden = view.zoom.length === 0;
    if (differs(view, last, 'palette', 'costs')) {
      const keys = palette.legend(costs.functionTotal);
      byId('legend').replaceChildren(
        ...keys.map(({ colour, label }) => element('span', {}, swatch(colour), label)),
      );
    }
  }

  /**
   * Whether a box of the function is wide enough to have a label.
   * @param {number} fn
   */
  isLegible(fn) {
    const box = this.layout.widest((other) => other === fn);
    return box !== undefined && this.layout.span(box)[1] >= LEAST_LABELLED_WIDTH;
  }

  /** @param {number} fn */
  pathToHeaviest(fn) {
    return this.layout.tree.pathToHeaviest(fn);
  }

  /**
   * Lays the boxes out, and keeps the cursor on a box of the selected function.
   * @private
   * @param {View} view
   * @param {FlameTree} tree
   */
  layOut(view, tree) {
    // A window that another pane covers has no width.
    const width = this.window.clientWidth || innerWidth;
    const layout = new FlameLayout(view, tree, width);
    this.layout = layout;
    if (this.cursor.fn !== view.selected || !layout.isDrawn(this.cursor)) {
      this.cursor = layout.widest((fn) => fn === view.selected) ?? layout.zoom;
    }
    this.extent.style.height = `${layout.rows.length * BOX_HEIGHT}px`;
    this.caption.show(layout.nameOf(this.cursor), boxFigures(view, this.cursor).join('  ·  '));
    this.repaint();
  }

  /** @private */
  followSize() {
    this.layOut(this.layout.view, this.layout.tree);
    if (this.layout.view.selected !== null) this.scrollTo(this.cursor);
  }

  /**
   * Keeps a box in the upper part of the window, so that what it calls is seen too.
   * @private
   * @param {Box} box
   * @param {number} part the share of the window's height that may lie above the box
   */
  scrollTo(box, part = 0.6) {
    const { scrollTop, clientHeight } = this.window;
    const top = box.depth * BOX_HEIGHT;
    const room = Math.floor((clientHeight * part) / BOX_HEIGHT) * BOX_HEIGHT;
    this.window.scrollTop = clamp(scrollTop, top - room, top - Math.min(room, BOX_HEIGHT));
  }

  /**
   * Selects a box's function. It zooms to the box if asked to, or if the box is out of sight.
   * @private
   * @param {Box} box
   * @param {boolean} zooms
   */
  moveTo(box, zooms) {
    const { layout } = this;
    this.cursor = box;
    const follows = zooms || box.depth < layout.zoom.depth || !layout.isDrawn(box);
    const zoom = follows ? pathTo(box) : layout.view.zoom;
    this.go({ zoom, selected: box.fn < 0 ? null : box.fn }, zooms ? '' : 'walking the frames');
    this.scrollTo(this.cursor);
  }

  /**
   * Paints once before the next frame, however often it is asked.
   * @private
   */
  repaint() {
    cancelAnimationFrame(this.pendingPaint);
    this.pendingPaint = requestAnimationFrame(() => this.paint());
  }

  /** @private */
  paint() {
    const { layout, cursor } = this;
    const { palette, matches, selected } = layout.view;
    const { clientHeight, scrollTop } = this.window;
    const height = Math.min(clientHeight, layout.rows.length * BOX_HEIGHT);
    const context = blankContext(this.canvas, layout.width, height);
    const ink = themeValue('frame-ink');
    const outline = themeValue('text');
    context.font = `12px ${themeValue('sans')}`;
    context.textBaseline = 'middle';
    context.strokeStyle = outline;
    /** @param {string} text */
    const widthOf = (text) => context.measureText(text).width;
    const first = Math.floor(scrollTop / BOX_HEIGHT);
    for (const box of layout.rows.slice(first, first + height / BOX_HEIGHT + 2).flat()) {
      const [x, width] = layout.span(box);
      const y = box.depth * BOX_HEIGHT - scrollTop;
      // A gap of one pixel parts the boxes that can spare it.
      const inner = width > 3 ? width - 1 : width;
      const faded = matches ? !matches[box.fn] : box.depth < layout.zoom.depth;
      context.globalAlpha = faded ? 0.3 : 1;
      context.fillStyle = palette.colour(box.fn);
      context.fillRect(x, y, inner, BOX_HEIGHT - 1);
      context.globalAlpha = faded ? 0.6 : 1;
      if (width >= LEAST_LABELLED_WIDTH) {
        context.fillStyle = faded ? outline : ink;
        const label = fitted(layout.nameOf(box), inner - 2 * LABEL_MARGIN, widthOf);
        context.fillText(label, x + LABEL_MARGIN, y + BOX_HEIGHT / 2);
      }
      if (box.fn === selected) outlineBox(context, x, y, inner, SELECTION_OUTLINE);
    }
    this.paintUndrawn(context, widthOf);
    if (this.window.matches(':focus-visible')) {
      const [x, width] = layout.span(cursor);
      const y = cursor.depth * BOX_HEIGHT - scrollTop;
      context.globalAlpha = 1;
      outlineBox(context, x, y, Math.max(width - 1, LEAST_CURSOR_WIDTH), CURSOR_OUTLINE);
    }
  }

  /**
   * @private
   * @param {CanvasRenderingContext2D} context
   * @param {(text: string) => number} widthOf
   */
  paintUndrawn(context, widthOf) {
    const { layout } = this;
    const cost = layout.undrawn();
    const width = (cost / layout.zoom.total) * layout.width;
    if (!(width >= LEAST_LABELLED_WIDTH)) return;
    const x = layout.width - width;
    const y = (layout.zoom.depth + 1) * BOX_HEIGHT - this.window.scrollTop;
    const name = `${formatShare(cost, layout.view.costs.whole)} in boxes too narrow to draw`;
    context.globalAlpha = 1;
    context.fillStyle = themeValue('border');
    context.fillRect(x, y, width - 1, BOX_HEIGHT - 1);
    context.fillStyle = themeValue('text');
    const label = fitted({ name }, width - 2 * LABEL_MARGIN, widthOf);
    context.fillText(label, x + LABEL_MARGIN, y + BOX_HEIGHT / 2);
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  boxAt({ offsetX, offsetY }) {
    const row = this.layout.rows[Math.floor((offsetY + this.window.scrollTop) / BOX_HEIGHT)];
    return row?.find((box) => {
      const [x, width] = this.layout.span(box);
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
    if (box) showTip(event, describeBox(this.layout.view, box));
    else hideTip();
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  press(event) {
    const { cursor, layout } = this;
    const row = layout.rows[cursor.depth];
    /** @type {Record<string, () => Box | null | undefined>} */
    const moves = {
      ArrowUp: () => cursor.parent,
      ArrowDown: () => layout.tree.children(cursor).toSorted((a, b) => b.total - a.total)[0],
      ArrowLeft: () => row.findLast((box) => box.start < cursor.start),
      ArrowRight: () => row.find((box) => box.start > cursor.start),
      Enter: () => cursor,
    };
    if (!(event.key in moves) || event.altKey) return;
    event.preventDefault();
    const box = moves[event.key]();
    if (box) this.moveTo(box, event.key === 'Enter');
  }
}

/**
 * Draws a line just within a box's edge.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} thickness
 */
function outlineBox(context, x, y, width, thickness) {
  const line = Math.min(thickness, width / 2);
  context.lineWidth = line;
  context.strokeRect(x + line / 2, y + line / 2, width - line, BOX_HEIGHT - 1 - line);
}
