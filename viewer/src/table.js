// A table of any length: only the rows that are scrolled to exist as elements.

import { clamp, element } from './dom.js';
import { fitLabels } from './labels.js';
import { descending } from './order.js';

/** This must equal `--row` in the style sheet. */
const ROW_HEIGHT = 22;
/** The pixels by which each level of a tree is indented. */
const INDENT = 11;
/** The most of its cell that a name gives up to indentation. */
const INDENT_SHARE = 0.3;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} width a CSS grid track
 * @property {(row: Row) => HTMLElement} cell
 * @property {boolean} [numeric]
 * @property {(row: Row) => number} [rank] lets the user sort by it; the highest comes first
 */

/**
 * @template Row
 * @typedef {object} Handlers
 * @property {(row: Row) => void} open on a click or Enter
 * @property {(row: Row) => void} [move] when a key moves the cursor
 * @property {(row: Row, expand: boolean | null) => void} [fold] `null` toggles
 * @property {(row: Row) => number} [tieBreaker] among rows of one rank, the highest comes first
 * @property {(row: Row) => number} [depth] makes it a tree, whose names are indented
 */

/** @template Row */
export class Table {
  /**
   * @param {HTMLElement} host
   * @param {Handlers<Row>} handlers
   */
  constructor(host, handlers) {
    this.host = host;
    this.handlers = handlers;
    /** @type {Column<Row>[]} */
    this.columns = [];
    /** @type {Row[]} */
    this.rows = [];
    this.cursor = -1;
    this.pendingDraw = 0;
    /** Which rows exist as elements, and at what width; empty if they are out of date. */
    this.drawn = '';
    this.sortedBy = '';
    this.reversed = false;
    this.head = element('div', { class: 'row titles', role: 'row' });
    this.body = element('div', { class: 'rows', role: 'rowgroup' });
    this.remark = element('p', { class: 'remark' });
    host.append(this.head, this.body, this.remark);
    host.addEventListener('scroll', () => this.redraw());
    host.addEventListener('keydown', (event) => this.press(event));
    this.body.addEventListener('click', (event) => this.click(event));
    host.addEventListener('focus', () => {
      if (host.matches(':focus-visible')) this.point(this.cursor);
    });
    new ResizeObserver(() => this.point(this.cursor)).observe(host);
  }

  /**
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   * @param {string} remark what to say if there are no rows
   */
  fill(columns, rows, remark) {
    this.columns = columns;
    this.rows = rows;
    this.cursor = -1;
    this.remark.textContent = remark;
    this.remark.hidden = rows.length > 0;
    this.head.hidden = rows.length === 0;
    const tracks = columns.map(({ width }) => width).join(' ');
    for (const part of [this.head, this.body]) part.style.gridTemplateColumns = tracks;
    this.host.setAttribute('aria-rowcount', String(rows.length + 1));
    this.body.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.sort();
  }

  /**
   * Puts the cursor on a row and scrolls to it. A distant row comes to the middle.
   * @param {number} index -1 for none
   */
  point(index) {
    this.cursor = index;
    if (index >= 0) {
      const { scrollTop, clientHeight } = this.host;
      const top = index * ROW_HEIGHT;
      const nearest = clamp(scrollTop, top + 2 * ROW_HEIGHT + 2 - clientHeight, top);
      const middle = top - Math.floor(clientHeight / 2 / ROW_HEIGHT - 1) * ROW_HEIGHT;
      this.host.scrollTop = Math.abs(nearest - scrollTop) > clientHeight ? middle : nearest;
    }
    this.redraw();
  }

  /** @private */
  sort() {
    const current = this.rows[this.cursor];
    const rank = this.columns.find(({ title }) => title === this.sortedBy)?.rank;
    const { tieBreaker = () => 0 } = this.handlers;
    const sign = this.reversed ? -1 : 1;
    if (rank) this.rows = descending(this.rows, (row) => sign * rank(row), tieBreaker);
    this.cursor = this.rows.indexOf(current);
    this.drawn = '';
    this.head.replaceChildren(...this.columns.map((column) => this.title(column)));
    this.redraw();
  }

  /**
   * @private
   * @param {Column<Row>} column
   */
  title({ title, numeric, rank }) {
    const cell = element('div', { role: 'columnheader', class: numeric ? 'number' : '' });
    if (!rank) {
      cell.append(title);
      return cell;
    }
    if (title === this.sortedBy) {
      // Figures are first sorted from the highest, and names from the start of the alphabet.
      cell.ariaSort = this.reversed === Boolean(numeric) ? 'ascending' : 'descending';
    }
    const button = element('button', {}, title);
    button.addEventListener('click', () => {
      this.reversed = title === this.sortedBy && !this.reversed;
      this.sortedBy = title;
      this.host.focus();
      this.host.scrollTop = 0;
      this.sort();
    });
    cell.append(button);
    return cell;
  }

  /**
   * Draws once before the next frame, however often it is asked.
   * @private
   */
  redraw() {
    cancelAnimationFrame(this.pendingDraw);
    this.pendingDraw = requestAnimationFrame(() => this.draw());
  }

  /** @private */
  draw() {
    const { id, scrollTop, clientWidth, clientHeight } = this.host;
    const first = Math.floor(scrollTop / ROW_HEIGHT);
    const visible = this.rows.slice(first, first + clientHeight / ROW_HEIGHT + 2);
    const wanted = `${first} ${visible.length} ${clientWidth}`;
    if (wanted !== this.drawn) this.drawRows(first, visible);
    this.drawn = wanted;
    const current = `${id}-${this.cursor}`;
    for (const line of this.body.children) line.ariaSelected = String(line.id === current);
    this.host.setAttribute('aria-activedescendant', current);
  }

  /**
   * @private
   * @param {number} first
   * @param {Row[]} visible
   */
  drawRows(first, visible) {
    const indents = this.indents(visible);
    this.body.replaceChildren(...visible.map((row, offset) => {
      const index = first + offset;
      const line = element('div', { class: 'row', role: 'row', id: `${this.host.id}-${index}` });
      line.ariaRowIndex = String(index + 2);
      line.style.top = `${index * ROW_HEIGHT}px`;
      for (const { cell } of this.columns) line.appendChild(cell(row)).role = 'gridcell';
      if (this.handlers.depth) {
        line.ariaLevel = String(this.handlers.depth(row) + 1);
        line.querySelector('.function')?.setAttribute('style', `margin-left: ${indents[offset]}px`);
      }
      return line;
    }));
    fitLabels(this.body);
  }

  /**
   * The indents of some rows of a tree. Where the names need the room, they count from the
   * shallowest row, and in smaller steps.
   * @private
   * @param {Row[]} rows
   */
  indents(rows) {
    if (!this.handlers.depth) return [];
    const depths = rows.map(this.handlers.depth);
    const namesTitle = this.head.children[this.columns.findIndex(({ numeric }) => !numeric)];
    const room = (namesTitle?.clientWidth ?? 0) * INDENT_SHARE;
    const deepest = Math.max(...depths);
    const shallowest = deepest * INDENT > room ? Math.min(...depths) : 0;
    const step = Math.min(INDENT, room / (deepest - shallowest || 1));
    return depths.map((depth) => (depth - shallowest) * step);
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  click({ clientY, target }) {
    const index = Math.floor((clientY - this.body.getBoundingClientRect().top) / ROW_HEIGHT);
    if (index < 0 || index >= this.rows.length) return;
    this.point(index);
    const isTwisty = /** @type {Element} */ (target).matches('.twisty');
    if (isTwisty) this.handlers.fold?.(this.rows[index], null);
    else this.handlers.open(this.rows[index]);
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (event.target !== this.host || event.altKey || this.rows.length === 0) return;
    const { key } = event;
    const page = Math.floor(this.host.clientHeight / ROW_HEIGHT) - 1;
    const step = {
      ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity,
    }[key];
    const row = this.rows[this.cursor];
    if (step !== undefined) {
      this.point(clamp(this.cursor + step, 0, this.rows.length - 1));
      this.handlers.move?.(this.rows[this.cursor]);
    } else if (row !== undefined && key === 'Enter') {
      this.handlers.open(row);
    } else if (row !== undefined && this.handlers.fold && key.startsWith('Arrow')) {
      this.handlers.fold(row, key === 'ArrowRight');
    } else {
      return;
    }
    event.preventDefault();
  }
}
