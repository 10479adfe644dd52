// What all panes have: a caption, a way to give up their room, and ways to get more.

import { byId, clamp, element } from './dom.js';
import { fitLabels, nameLabel } from './labels.js';

/** @import { Go, Named } from './types.js' */

/** Lengths are in CSS pixels. */
const SMALLEST_PANE = 80;
const SPLITTER_STEP = 40;

/** The line above a pane: a name and some facts. The name is shortened first if room is short. */
export class Caption {
  /** @param {string} id the id of the pane's content */
  constructor(id) {
    this.pane = byId(`${id}-pane`);
    this.host = byId(`${id}-subject`);
    /** @type {Named | null} */
    this.named = null;
    this.facts = '';
    this.pendingDraw = 0;
    new ResizeObserver(() => this.redraw()).observe(this.host);
  }

  /**
   * @param {Named | null} named
   * @param {string} facts
   */
  show(named, facts = '') {
    this.setEmpty(false);
    this.set(named, facts);
  }

  /**
   * Shrinks the pane to its caption, which says why there is nothing to show.
   * @param {string} reason
   */
  giveWay(reason) {
    this.setEmpty(true);
    this.set(null, reason);
  }

  /**
   * @private
   * @param {boolean} isEmpty
   */
  setEmpty(isEmpty) {
    const split = /** @type {HTMLElement} */ (this.pane.parentElement);
    this.pane.classList.toggle('empty', isEmpty);
    const holdsEmpty = [...split.children].some((part) => part.classList.contains('empty'));
    split.classList.toggle('holds-empty', holdsEmpty);
  }

  /**
   * @private
   * @param {Named | null} named
   * @param {string} facts
   */
  set(named, facts) {
    // A screen reader would speak the caption again if it were redrawn.
    if (named === this.named && facts === this.facts) return;
    this.named = named;
    this.facts = facts;
    this.redraw();
  }

  /** @private */
  redraw() {
    cancelAnimationFrame(this.pendingDraw);
    this.pendingDraw = requestAnimationFrame(() => {
      const { host, named, facts } = this;
      host.title = named ? `${named.name}\n${facts}` : facts;
      host.replaceChildren(element('span', { class: 'facts' }, facts));
      if (named) host.prepend(nameLabel(named));
      fitLabels(host);
    });
  }
}

/** Lets each splitter move room between the two things beside it. */
export function enableSplitters() {
  for (const splitter of document.querySelectorAll('div.splitter')) {
    enableSplitter(/** @type {HTMLElement} */ (splitter));
  }
}

/** @param {HTMLElement} splitter */
function enableSplitter(splitter) {
  const first = /** @type {HTMLElement} */ (splitter.previousElementSibling);
  const second = /** @type {HTMLElement} */ (splitter.nextElementSibling);
  const isAcross = () => first.offsetTop === second.offsetTop;
  /** @param {number} distance */
  const move = (distance) => {
    const side = isAcross() ? 'offsetWidth' : 'offsetHeight';
    const both = first[side] + second[side];
    const size = clamp(first[side] + distance, SMALLEST_PANE, both - SMALLEST_PANE);
    first.style.flexGrow = String(size);
    second.style.flexGrow = String(both - size);
  };
  splitter.addEventListener('pointerdown', (event) => splitter.setPointerCapture(event.pointerId));
  splitter.addEventListener('pointermove', ({ pointerId, clientX, clientY }) => {
    if (!splitter.hasPointerCapture(pointerId)) return;
    const { x, y, width, height } = splitter.getBoundingClientRect();
    move(isAcross() ? clientX - x - width / 2 : clientY - y - height / 2);
  });
  splitter.addEventListener('keydown', ({ key }) => {
    const direction = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[key];
    if (direction) move(direction * SPLITTER_STEP);
  });
}

/** The buttons that give a pane the whole window. */
export class Maximiser {
  /** @param {Go} go */
  constructor(go) {
    this.go = go;
    /** @type {string | null} */
    this.maximised = null;
    this.panes = [...document.querySelectorAll('.pane:not(#timeline-pane)')].map((pane) => {
      const name = pane.id.replace(/-pane$/, '');
      const title = 'Maximise or restore (m)';
      const button = element('button', { class: 'maximise', title, 'aria-label': title });
      button.addEventListener('click', () => this.toggle(name));
      pane.querySelector('.caption')?.append(button);
      return { pane, name, button };
    });
  }

  /** @param {string | null} maximised */
  show(maximised) {
    this.maximised = maximised;
    for (const { pane, name, button } of this.panes) {
      pane.classList.toggle('maximised', name === maximised);
      button.ariaPressed = String(name === maximised);
    }
    const pane = this.panes.find(({ name }) => name === maximised)?.pane ?? null;
    for (const holder of document.querySelectorAll('body, .split')) {
      holder.classList.toggle('holds-maximised', holder.contains(pane));
    }
  }

  /** Restores the maximised pane, or else maximises the one that has the keyboard. */
  toggleCurrent() {
    const current = this.panes.find(({ pane }) => pane.contains(document.activeElement));
    this.toggle(this.maximised ?? current?.name ?? 'flame');
  }

  /**
   * @private
   * @param {string} name
   */
  toggle(name) {
    this.go({ maximised: name === this.maximised ? null : name });
    byId(name).focus();
  }
}
