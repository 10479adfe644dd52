// What the timeline of a history shows beside its bars: gaps, losses, and words for them.

import { themeValue } from './dom.js';
import { formatCount, formatShare } from './format.js';

const HATCH_DISTANCE = 6;
/** So that one host of hundreds, or one minute of an hour, can still be seen to be missing. */
const LEAST_GAP_HEIGHT = 4;
const LOSS_MARK_SIZE = 3;

/**
 * Hatches the top of each bar's column, in proportion to the time that was not recorded.
 * @param {CanvasRenderingContext2D} context
 * @param {Float64Array} shares the share of each bar's time that was recorded
 * @param {number} step the width of a bar
 * @param {number} floor
 */
export function paintGaps(context, shares, step, floor) {
  const width = shares.length * step;
  context.save();
  context.beginPath();
  shares.forEach((share, bar) => {
    const height = Math.max(LEAST_GAP_HEIGHT, (1 - share) * floor);
    if (share < 1) context.rect(bar * step, 0, step, height);
  });
  context.clip();
  context.fillStyle = themeValue('caution-ground');
  context.fillRect(0, 0, width, floor);
  context.beginPath();
  for (let x = 0; x < width + floor; x += HATCH_DISTANCE) {
    context.moveTo(x, 0);
    context.lineTo(x - floor, floor);
  }
  context.strokeStyle = themeValue('hatch');
  context.stroke();
  context.restore();
}

/**
 * Underlines the bars in which samples were lost.
 * @param {CanvasRenderingContext2D} context
 * @param {Float64Array} lost
 * @param {number} step
 * @param {number} floor
 */
export function paintLosses(context, lost, step, floor) {
  context.fillStyle = themeValue('slower');
  lost.forEach((samples, bar) => {
    const width = Math.max(step, LOSS_MARK_SIZE);
    if (samples > 0) context.fillRect(bar * step, floor, width, LOSS_MARK_SIZE);
  });
}

/**
 * Phrases that say what a stretch of time lacks; none if it lacks nothing.
 * @param {number} share
 * @param {number} lost
 */
export function describeShortfall(share, lost) {
  const phrases = [];
  if (share < 1) phrases.push(share > 0 ? `${formatShare(share, 1)} recorded` : 'not recorded');
  if (lost > 0) phrases.push(`${formatCount(lost)} ${lost === 1 ? 'sample' : 'samples'} lost`);
  return phrases;
}
