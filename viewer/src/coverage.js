// When the hosts of a history were being recorded, so that a gap is not taken for idleness.

/** @import { Page, Range, TaskFilter } from './types.js' */

/**
 * The clock of the profile that a filter shows, if that is a history.
 * @param {Page} page
 * @param {TaskFilter} filter
 */
export function clockOf({ timeline }, { before }) {
  return timeline?.clocks?.at(before ? 0 : -1) ?? null;
}

/**
 * The host that the menu has chosen, or else all hosts.
 * @param {Page} page
 * @param {TaskFilter} filter
 */
function chosenHosts(page, filter) {
  const hosts = clockOf(page, filter)?.hosts ?? [];
  const facet = page.facets.findIndex(({ key }) => key === 'host');
  const name = page.facets[facet]?.choices[filter.choices[facet] ?? -1]?.value;
  const named = hosts.filter((host) => host.name === name);
  return named.length > 0 ? named : hosts;
}

/**
 * For each of `count` equal parts of a range: the share of it that was recorded, on average over
 * the hosts, and the samples that were lost in the spans that begin in it.
 * @param {Page} page
 * @param {TaskFilter} filter
 * @param {Range} range
 * @param {number} count
 */
export function coverageOf(page, filter, { from, to }, count) {
  const hosts = chosenHosts(page, filter);
  const length = (to - from) / count;
  const times = new Float64Array(count);
  const lost = new Float64Array(count);
  for (const { spans } of hosts) {
    // The spans of two recorders on one host may overlap.
    let counted = from;
    for (const [start, end, samples] of spans) {
      if (start >= from && start < to) lost[Math.floor((start - from) / length)] += samples;
      counted = Math.max(counted, start);
      while (counted < Math.min(end, to)) {
        const part = Math.floor((counted - from) / length);
        const next = Math.min(end, from + (part + 1) * length);
        times[part] += next - counted;
        counted = next;
      }
    }
  }
  return { times, lost, shares: times.map((time) => time / (length * hosts.length || 1)) };
}

/**
 * The factor for the costs of a comparison's first history. They come scaled to the second's whole
 * recorded time, and this corrects them for the time recorded in the chosen range and host.
 * @param {Page} page
 * @param {TaskFilter} filter
 */
export function scaleOfBefore(page, filter) {
  const { timeline } = page;
  if (!timeline?.clocks) return 1;
  /** @param {TaskFilter} part */
  const ratio = (part) => {
    const range = part.range ?? timeline;
    const [before] = coverageOf(page, { ...part, before: true }, range, 1).times;
    const [after] = coverageOf(page, { ...part, before: false }, range, 1).times;
    return before > 0 && after > 0 ? after / before : 1;
  };
  return ratio(filter) / ratio({ ...filter, choices: [], range: null });
}
