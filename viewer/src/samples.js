// The samples of one event after focus and hide, and the tasks that the other filters let through.

/** @import { Stacks } from './stacks.js' */
/** @import { Measure, Page, TaskFilter } from './types.js' */

/**
 * Whether the labels of each task pass, as 1 or 0, whatever its time.
 * @param {Page} page
 * @param {TaskFilter} filter
 */
export function chosenTasks(page, { before, choices }) {
  const passes = new Uint8Array(page.taskCount);
  if (before) passes.fill(1, 0, page.firstTaskAfter);
  else passes.fill(1, page.firstTaskAfter);
  choices.forEach((choice, at) => {
    if (choice === null) return;
    const earlier = passes.slice();
    passes.fill(0);
    for (const task of page.facets[at].choices[choice].tasks) passes[task] = earlier[task];
  });
  return passes;
}

/**
 * Whether each task passes all the filters, as 1 or 0. Of a level, such as live memory, only the
 * tasks pass whose amounts still held at the end of the range, or of the run.
 * @param {Page} page
 * @param {Measure} measure
 * @param {TaskFilter} filter
 */
export function passingTasks(page, { isLevel }, filter) {
  const passes = chosenTasks(page, filter);
  const { range } = filter;
  const { times = [], ends = {} } = page.timeline ?? {};
  if (range) {
    const from = isLevel ? -Infinity : range.from;
    times.forEach((time, task) => {
      if (time === null || time < from || time >= range.to) passes[task] = 0;
    });
  }
  if (isLevel) {
    for (const [task, end] of Object.entries(ends)) {
      if (!range || end < range.to) passes[Number(task)] = 0;
    }
  }
  return passes;
}

export class Samples {
  /**
   * As with `--focus` and `--hide`, the focus is looked for before any frame is taken out.
   * @param {Stacks} stacks
   * @param {Measure['rows']} rows
   * @param {number | null} focus
   */
  constructor(stacks, { frames, tasks, values }, focus) {
    this.stacks = stacks;
    this.frames = new Int32Array(frames);
    this.tasks = tasks;
    this.values = new Float64Array(values);
    if (focus !== null) this.keepOnly(stacks.under(focus));
    if (stacks.isHidden.includes(1)) this.moveToHeirs();
  }

  /**
   * @private
   * @param {Uint8Array} isKept for each frame
   */
  keepOnly(isKept) {
    const { frames, values } = this;
    for (let row = 0; row < frames.length; row++) values[row] *= isKept[frames[row]];
  }

  /**
   * Gives the samples of hidden frames to the frames that are shown in their place.
   * @private
   */
  moveToHeirs() {
    const { frames, stacks } = this;
    for (let row = 0; row < frames.length; row++) frames[row] = stacks.heirOf(frames[row]);
  }

  /**
   * Visits each row that has a value and whose task passes.
   * @param {Uint8Array} passes for each task
   * @param {(frame: number, value: number, task: number) => void} visit
   */
  each(passes, visit) {
    const { frames, tasks, values } = this;
    for (let row = 0; row < frames.length; row++) {
      if (values[row] > 0 && passes[tasks[row]]) visit(frames[row], values[row], tasks[row]);
    }
  }

  /** @param {Uint8Array} passes for each task */
  sum(passes) {
    let sum = 0;
    this.each(passes, (_frame, value) => (sum += value));
    return sum;
  }
}
