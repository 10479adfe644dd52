// Opens the pages that tests/reports/browser.rs makes, and reads what they show.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { VIEWPORT, launch } from './browser.js';

const folder = process.env.VIEWER_PAGES;
assert(folder, 'run these through: cargo test --test reports browser -- --ignored');
const browser = await launch();
after(() => browser.close());

export function read(name) {
  return readFileSync(join(folder, name), 'utf8');
}

/** A test on one page, which must also log no error and fetch nothing. */
export function on(file, title, body, options = {}) {
  test(title, async () => {
    const page = await browser.newPage({ viewport: VIEWPORT, ...options });
    const url = pathToFileURL(join(folder, file)).href;
    page.setDefaultTimeout(15_000);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (request) => request.url() !== url && faults.push(request.url()));
    try {
      await page.goto(url);
      assert.deepEqual(faults, []);
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

function nextFrame(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
}

/** A table's rows, each as its figures and name. A missing cost reads as 0. */
export async function rows(page, id) {
  await nextFrame(page);
  return page.$$eval(`#${id} .row:not(.titles)`, (lines) => lines.map((line) =>
    [...line.children]
      .map((cell) => (cell.querySelector('.value, .name') ?? cell).textContent || '0')
      .join(' ')));
}

export async function expectRows(page, id, expected) {
  assert.deepEqual(await rows(page, id), expected);
}

export function choose(page, id, name) {
  return page.locator(`#${id} .name`).getByText(name, { exact: true }).first().click();
}

/** The point of the flame graph at a share of its width, in the row of a depth. */
export async function flamePoint(page, share, depth) {
  await nextFrame(page);
  const { x, y, width } = await page.locator('#flame canvas').boundingBox();
  return [x + width * share, y + depth * 19 + 9];
}

/** The lines of the tooltip there. */
export async function tipAt(page, share, depth) {
  await page.mouse.move(...(await flamePoint(page, share, depth)));
  return page.locator('#tip:visible div').allTextContents();
}

/** The red, green, blue and opacity of the canvas there. */
export async function colourAt(page, share, depth) {
  await nextFrame(page);
  return page.$eval('#flame canvas', (canvas, [x, y]) =>
    [...canvas.getContext('2d').getImageData(canvas.width * x, y * 19 + 3, 1, 1).data],
  [share, depth]);
}
