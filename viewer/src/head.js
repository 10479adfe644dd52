// The head of the page: what was recorded, where, and what was lost.

import { byId, element } from './dom.js';
import { formatAmount, formatCount, formatTime, formatValue } from './format.js';
import { passingTasks } from './samples.js';

/** @import { Page, Run, Timings, View } from './types.js' */

/** Past this many recordings, they are listed on request. */
const MOST_RUNS_SHOWN = 2;

/** @param {Run} run */
function runLine(run, withTarget = false) {
  const { role, started, durationNs, range, host, cpu, kernel, target } = run;
  const date = new Date(started * 1000);
  const times = [
    started && date.toJSON() && `${date.toJSON().slice(0, 16).replace('T', ' ')} UTC`,
    durationNs && formatTime(durationNs),
  ];
  const facts = [
    withTarget && target,
    ...(range ? [range] : times),
    host,
    cpu,
    kernel && `Linux ${kernel}`,
  ];
  const line = element('div', { class: 'run' });
  if (role) line.append(element('b', {}, role));
  for (const fact of facts) if (fact) line.append(element('span', {}, fact));
  return line;
}

/** @param {Page} page */
export function showHead({ title, scope, narrowing, runs, warnings, timings }) {
  document.title = title;
  byId('title').textContent = title;
  byId('title').title = runs.map(({ target }) => target).find(Boolean) ?? title;
  const targetsDiffer = runs.some(({ target }) => target !== runs[0].target);
  const lines = runs.map((run) => runLine(run, targetsDiffer));
  let list = byId('runs');
  if (runs.length > MOST_RUNS_SHOWN) {
    const summary = element('summary', {}, `${runs.length} recordings`);
    list = list.appendChild(element('details', {}, summary));
  }
  for (const line of lines) list.append(line);
  byId('warnings').append(...warnings.map((warning) => element('li', {}, warning)));
  const isRecorded = runs.some(({ target, host }) => target || host);
  byId('intact').hidden = warnings.length > 0 || !isRecorded;
  byId('scope').textContent = scope;
  byId('timed-scope').textContent =
    narrowing && `These are all the timed calls. Only samples are filtered by ${narrowing}`;
  if (timings) showTimedAmount(timings);
}

/** @param {View} view */
export function showAmount({ page, measure, costs, before, choices, range, focus }) {
  const { name, description, unit, rows } = measure;
  let amount = formatAmount(costs.whole, unit);
  if ([...choices, range, focus].some((filter) => filter !== null)) {
    const everything = passingTasks(page, measure, { before, choices: [], range: null });
    const whole = rows.values.reduce((sum, it, row) => sum + it * everything[rows.tasks[row]], 0);
    // A level in the past is no part of the level at the end.
    amount = measure.isLevel && range
      ? `${amount} at the range’s end`
      : `${formatValue(costs.whole, unit)} of ${formatAmount(whole, unit)}`;
  }
  byId('amount').textContent = amount;
  byId('event').textContent = `${name}, ${description}`;
}

/** @param {Timings} timings */
function showTimedAmount({ functions }) {
  const calls = functions.reduce((sum, timing) => sum + (timing.calls ?? 0), 0);
  byId('calls').textContent = `${formatCount(calls)} ${calls === 1 ? 'call' : 'calls'}`;
}
