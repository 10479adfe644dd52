// For each kind of source and each filter, the page's figures are those of the text reports.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choose, nextFrame, rows, visit } from '../pages.js';
import { amounts, changes, run, shares, timedLines } from './text-reports.js';

/**
 * Two specifications of each kind, the page's filters that they must offer, and a function to
 * focus on and one to hide.
 */
const OURS = { focus: 'prepare', hide: 'mix' };
const GO = { focus: 'main.prepare' };
const SOURCES = {
  'a recording': { ...OURS, spec: 'session:cpu-N', offers: ['thread', 'time'] },
  'wall-clock time': { ...OURS, spec: 'session:wall-N', offers: ['thread', 'time'] },
  "a run's file": { ...OURS, spec: 'file:run-N.profile', offers: ['thread', 'time'] },
  'perf.data': { ...OURS, spec: 'file:perf-N.data', offers: ['thread', 'time'] },
  "perf script's text": { ...OURS, spec: 'file:script-N.txt', offers: ['application', 'time'] },
  Sysprof: { ...OURS, spec: 'file:capture-N.syscap', offers: ['time'] },
  'our pprof': { ...OURS, spec: 'file:exported-N.pprof', offers: ['thread'] },
  'folded stacks': { ...OURS, spec: 'file:stacks-N.folded' },
  'folded fractions': { ...OURS, spec: 'file:fractions-N.folded' },
  gperftools: { ...OURS, spec: 'file:gperftools-N.prof' },
  V8: { ...OURS, spec: 'file:node-N.cpuprofile' },
  OProfile: { hide: 'mix', spec: 'session:./oprofile-N/var/lib/oprofile/samples/cpu-N' },
  LD_PROFILE: { hide: 'mix', spec: 'file:lib-N/libmix.so.profile' },
  "Go's CPU": { ...GO, hide: 'main.mix', spec: 'file:cpu-N.pprof', offers: ['job'] },
  "Go's heap": { ...GO, hide: 'main.keep', spec: 'file:heap-N.pprof' },
};

const SCALES = {
  k: 1e3, K: 1e3, M: 1e6, B: 1e9, ' ns': 1, ' µs': 1e3, ' ms': 1e6, ' s': 1e9,
  ' B': 1, ' kB': 2 ** 10, ' MB': 2 ** 20, ' GB': 2 ** 30, '%': 1, '': 1,
};

/** Whether a figure as the page writes it is a rounding of `value`. */
function stands(text, value, slack = 0) {
  if (text === '<0.01%') return value > 0 && value < 0.0051;
  if (text === '' || text === '0') return value <= slack;
  const [, digits, decimals = '', unit] = /^([\d,]+)(\.\d+)?(.*)$/.exec(text);
  const shown = Number(digits.replaceAll(',', '') + decimals) * SCALES[unit];
  const step = 10 ** -Math.max(0, decimals.length - 1) * SCALES[unit];
  return Math.abs(shown - value) <= step * 0.5001 + slack;
}

/** Every row of a table: its cells' texts, its whole name, and that with the names above it. */
async function allRows(page, id) {
  const found = await page.$eval(`#${id}`, async (table) => {
    const lines = [];
    for (let top = 0; top === 0 || top < table.scrollHeight; top += table.clientHeight || 1e9) {
      table.scrollTop = top;
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      for (const row of table.querySelectorAll('.rows > .row')) {
        const texts = (selector) => [...row.querySelectorAll(':scope > :not(.function)')]
          .map((cell) => (selector ? cell.querySelector(selector) : cell)?.textContent ?? '');
        lines[row.ariaRowIndex - 2] = {
          name: row.querySelector('.function').title.split('\n')[0],
          depth: (row.ariaLevel ?? 1) - 1,
          isUnfolded: row.querySelector('[aria-expanded="true"]') !== null,
          cells: texts(), values: texts('.value'), shares: texts('.share'),
        };
      }
    }
    return lines;
  });
  const count = await page.getAttribute(`#${id}`, 'aria-rowcount');
  assert.equal(found.filter(Boolean).length, count - 1);
  const above = [];
  return found.map((row) => {
    above.splice(row.depth, Infinity, row.name);
    return { ...row, path: above.join(';') };
  });
}

/** Each reported row must have a shown row of its own that agrees with it, and none be left. */
function assertSame(shown, reported, agree, what) {
  assert(reported.length > 0, `${what}: the text has no rows`);
  const left = [...shown];
  for (const row of reported) {
    const at = left.findIndex((other) => agree(other, row));
    const namesakes = shown.filter(({ name }) => name === (row.name ?? row.function));
    assert(at >= 0, `${what}: ${JSON.stringify(row)} is shown as ${JSON.stringify(namesakes)}`);
    left.splice(at, 1);
  }
  assert.deepEqual(left, [], what);
}

function hasShares(shown, { own, total }) {
  return stands(shown.shares[0], own, 1e-4) && stands(shown.shares[1], total, 1e-4);
}

/** The page's filters, each as a fragment and as the words that do the same for each side. */
function filtersOf(data, { rows: { tasks, values } }, source) {
  const everywhere = (word) => [[word], [word]];
  const costOf = (choice) =>
    values.reduce((sum, value, row) => sum + value * choice.tasks.includes(tasks[row]), 0);
  const isOnEverySide = (choice) => {
    const busy = tasks.filter((task) => choice.tasks.includes(task));
    const isAfter = (task) => task >= data.firstTaskAfter;
    return busy.some(isAfter) && (data.firstTaskAfter === 0 || !busy.every(isAfter));
  };
  const filters = [{ fragment: '', words: [[], []] }];
  for (const { key, choices } of data.facets) {
    // A recording may have run wholly on one CPU, and an empty side cannot be compared.
    const usable = choices.filter(isOnEverySide);
    if (usable.length === 0) continue;
    const { value } = usable.reduce((a, b) => (costOf(b) > costOf(a) ? b : a));
    const glob = (name) => (key === 'application' ? `*${name}` : name);
    const sides = value.split(' → ').map((names) => names.split(', ').map(glob).join(','));
    const words = [sides[0], sides.at(-1)].map((values) => [`label:${key}=${values}`]);
    filters.push({ key, fragment: new URLSearchParams([[`label:${key}`, value]]), words });
  }
  const time = { key: 'time', fragment: 'time=0.1-0.3', words: everywhere('time:0.1-0.3') };
  if (data.timeline) filters.push(time);
  const flags = ['focus', 'hide'].filter((flag) => source[flag]).map((flag) => {
    const fragment = `${flag}=${source[flag]}`;
    return { fragment, words: [[], []], flags: [`--${fragment}`] };
  });
  const all = [...flags, ...(data.timeline ? [time] : [])];
  filters.push(...flags, {
    fragment: all.map(({ fragment }) => fragment).join('&'),
    words: all.at(-1).words,
    flags: flags.flatMap((filter) => filter.flags),
  });
  for (const key of source.offers ?? []) {
    const isOffered = (filter) => filter.key === key || (key === 'thread' && filter.key === 'tid');
    assert(filters.some(isOffered), `no filter by ${key}`);
  }
  return filters;
}

/** Writes a page, and has `check` look at it under each filter and for each event. */
async function underEachFilter(words, source, check) {
  run('opreport', '--format=html', '--no-source', '-o', 'figures.html', words);
  await visit('figures.html', async (page) => {
    const data = await page.$eval('#profile', ({ text }) => JSON.parse(text));
    const first = data.events.find(({ isDefault }) => isDefault) ?? data.events[0];
    const others = data.events.filter((event) => event !== first).map((event) =>
      ({ event, fragment: `event=${event.name}`, words: [[], []] }));
    for (const { event = first, fragment, words, flags = [] } of [
      ...filtersOf(data, first, source), ...others,
    ]) {
      await page.evaluate((hash) => (location.hash = hash), `${fragment}&select=${source.focus}`);
      await nextFrame(page);
      const common = data.events.length > 1 ? [...flags, `event:${event.name}`] : flags;
      await check(page, { common, words, event, what: `#${fragment}` });
    }
  }, { viewport: { width: 1440, height: 2400 } });
}

function checkProfile(specification, source) {
  return underEachFilter(specification, source, async (page, { common, words, event, what }) => {
    const chosen = [...common, specification, ...words[1]];
    const functions = await allRows(page, 'functions');
    assertSame(functions, shares('--functions', chosen), (shown, row) =>
      shown.name === row.name && hasShares(shown, row), what);
    const figure = event.unit === 'samples' ? 'samples' : 'weight';
    const weighed = amounts(chosen).filter((row) => row.function !== '[kernel]');
    assertSame(functions, weighed, ({ name, values }, row) => name === row.function &&
      stands(values[0], row[`self_${figure}`]) && stands(values[1], row[`total_${figure}`]), what);

    if (!functions.some(({ name }) => name === source.focus)) return;
    const [, ...callers] = shares(`--callers=${source.focus}`, chosen);
    assertSame(await allRows(page, 'callers'), callers, (shown, row) =>
      shown.name === row.name && hasShares(shown, row), `callers at ${what}`);
    const branches = await allRows(page, 'descendants');
    const unfolded = ['', ...branches.filter((row) => row.isUnfolded).map(({ path }) => path)];
    const tree = shares(`--tree=${source.focus}`, chosen)
      .filter(({ path }) => unfolded.includes(path.split(';').slice(0, -1).join(';')));
    assertSame(branches, tree, (shown, row) =>
      shown.path === row.path && hasShares(shown, row), `descendants at ${what}`);
  });
}

function checkComparison(sides, source, measure) {
  const braces = (words) => sides.flatMap((side, at) => ['{', side, ...words[at], '}']);
  const request = ['--compare', ...measure, ...braces([[], []])];
  return underEachFilter(request, source, async (page, { common, words, what }) => {
    const shown = (await allRows(page, 'functions')).filter(({ cells }) => cells[2] !== '');
    // The page's verdicts are always those on all samples of all events.
    const hasVerdicts = what === '#' && common.length === 0;
    assertSame(shown, changes(measure, common, braces(words)), ({ name, cells }, row) =>
      name === row.name &&
      stands(cells[0], row.before, row.rounding) && stands(cells[1], row.after, row.rounding) &&
      isSameChange(cells[2], row.change) && (!hasVerdicts || cells[3] === row.verdict), what);
  });
}

/** The page and the text round a tie in different ways. */
function isSameChange(shown, reported) {
  const difference = parseFloat(shown.replace('−', '-')) - parseFloat(reported);
  return shown === reported || Math.abs(difference) < 0.1001;
}

for (const [kind, source] of Object.entries(SOURCES)) {
  const sides = [1, 2].map((version) => source.spec.replaceAll('N', version));
  test(`the figures of ${kind}`, () => checkProfile(sides[1], source));
  test(`the comparison of ${kind}`, () => checkComparison(sides, source, []));
  test(`the comparison of the totals of ${kind}`, () =>
    checkComparison(sides, source, ['--functions']));
}

for (const sides of [
  ['file:stacks-1.folded', 'session:cpu-2'],
  ['session:cpu-1', 'file:stacks-2.folded'],
  ['file:perf-1.data', 'session:cpu-2'],
  ['session:cpu-1,cpu-2', 'session:cpu-2'],
]) {
  test(`the comparison of ${sides.join(' with ')}`, () => checkComparison(sides, OURS, []));
}

/** A row of a timed table, as optrace writes it. */
function asTimedLine({ name, cells }) {
  return [...cells.slice(0, -1).map((cell) => cell.replace(',', '')), '-', name].join(' ');
}

test('the figures of timed calls', async () => {
  run('opreport', '-o', 'figures.html', 'session:timed-2');
  await visit('figures.html', async (page) => {
    for (const [id, flags] of [['timed-functions', []], ['timed-paths', ['--tree']]]) {
      const [[, ...lines]] = timedLines('--session=timed-2', flags);
      assert.deepEqual((await allRows(page, id)).map(asTimedLine), lines);
    }
    const histograms = timedLines('--session=timed-2', '--histogram').filter(([title]) => title);
    assert.equal(histograms.length, 3);
    for (const [title, ...bars] of histograms) {
      await choose(page, 'timed-functions', title.split(':')[0]);
      const expected = bars.map((bar) => bar.replace('..', '–').replace(/ #+$/, ''));
      assert.deepEqual(await rows(page, 'durations'), expected);
    }
  });
});

test('the timed calls of two sessions side by side', async () => {
  run('opreport', '-o', 'figures.html', '{', 'session:timed-1', '}', '{', 'session:timed-2', '}');
  await visit('figures.html', async (page) => {
    const lines = [1, 2].flatMap((it) => timedLines(`--session=timed-${it}`, '--tree')[0].slice(1));
    assert.deepEqual((await allRows(page, 'timed-paths')).map(asTimedLine), lines);
    const origins = await page.locator('#timed-paths .origin').allTextContents();
    assert.deepEqual(origins, lines.map((_, at) => (at < lines.length / 2 ? 'before' : 'after')));
  });
});

test("a heap opens on its file's default, in bytes, under its file's name", async () => {
  run('opreport', '-o', 'figures.html', 'file:heap-2.pprof');
  await visit('figures.html', async (page) => {
    assert.equal(await page.title(), 'heap-2.pprof');
    assert.match(await page.textContent('#event'), /^inuse_space/);
    assert.match(await page.textContent('#amount'), /^\d+\.\d\d MB$/);
  });
});

test('a perf.data that is cut short is not called whole', async () => {
  run('sh', '-c', 'head -c $(($(wc -c < perf-2.data) / 2)) perf-2.data > cut.data');
  run('opreport', '-o', 'figures.html', 'file:cut.data');
  await visit('figures.html', async (page) => {
    assert.match(await page.locator('#warnings:visible').textContent(), /cut\.data/);
    assert(await page.isHidden('#intact'));
  });
});
