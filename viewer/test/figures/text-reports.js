// Runs the tools on the files of tests/reports/viewer_sources.rs, and reads their reports.

import { execFileSync } from 'node:child_process';
import { folder } from '../pages.js';

export function run(tool, ...words) {
  const options = { cwd: folder, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity };
  return execFileSync(tool, words.flat(), options);
}

/** The groups of each line that matches. */
function matching(pattern, text) {
  return text.split('\n').flatMap((line) => pattern.exec(line)?.groups ?? []);
}

const IMAGE_WIDTH = 25;
/** The cell of an image, with the spaces after it. A marker's has spaces within it too. */
const IMAGE = '(?<place>(?:\\[[^\\]]*\\]|\\S+) +)';
const COST_ROW = new RegExp(`^\\d+ +(?<own>\\S+) +\\d+ +(?<total>\\S+) +${IMAGE}(?<name>.*)`);

/**
 * The rows of `--functions`, `--callers` or `--tree`: shares, and each name with those above it.
 * The step into the kernel is a row only in the text.
 */
export function shares(...words) {
  const above = [];
  return matching(COST_ROW, run('opreport', '--no-header', ...words)).flatMap((row) => {
    const indent = row.place.length - Math.max(IMAGE_WIDTH, row.place.trim().length + 1);
    above.length = indent / 2;
    const name = row.name.replace(/ *-> \[kernel\]$/, '');
    above.push(name);
    const path = above.filter((it) => it !== '[kernel]').join(';');
    if (name === '[kernel]') return [];
    return { name, path, own: Number(row.own), total: Number(row.total) };
  });
}

/** The functions as JSON, which has the weights that the text leaves out. */
export function amounts(...words) {
  return JSON.parse(run('opreport', '--format=json', '--functions', ...words)).functions;
}

const CHANGE_ROW = new RegExp(
  '^(?<verdict>[a-z]+) +(?<before>[\\d.]+) +(?<after>[\\d.]+) +\\S+ +(?<change>\\S+) +' +
  `(?<interval>\\S+) +${IMAGE}(?<name>.*)`);

/** The rows of `--compare`. Its times are in milliseconds. */
export function changes(...words) {
  const text = run('opreport', '--compare', '--symbols', ...words);
  const unit = text.includes('Costs are milliseconds') ? 1e6 : 1;
  return matching(CHANGE_ROW, text).filter(({ name }) => name !== '[total]').map((row) => ({
    ...row,
    verdict: row.interval === '-' ? 'untested' : row.verdict,
    before: row.before * unit,
    after: row.after * unit,
    rounding: unit === 1 ? 0.5 : 0.05 * unit,
  }));
}

/** The lines of one of optrace's views after its head, with single spaces. */
export function timedLines(...words) {
  const [, ...parts] = run('optrace', '--report', ...words).replaceAll(' us', ' µs').split('\n\n');
  const squeeze = (line) => line.trim().replace(/ +/g, ' ');
  return parts.map((part) => part.trim().split('\n').map(squeeze));
}
