// The flame graph in the viewer, and as SVG.

import assert from 'node:assert/strict';
import { colourAt, expectRows, flamePoint, on, tipAt } from './pages.js';

const isRed = ([red, , blue]) => red > blue + 40;
const isBlue = ([red, , blue]) => blue > red + 40;
const isGreen = ([red, green, blue]) => green > Math.max(red, blue) + 20;
const isViolet = ([red, green, blue]) => green < Math.min(red, blue) - 10;
const isGrey = (colour) => Math.max(...colour.slice(0, 3)) - Math.min(...colour.slice(0, 3)) < 15;

on('tree.html', 'a click zooms to a frame and selects its function', async (page) => {
  assert.deepEqual(await tipAt(page, 0.5, 3), ['right', '10 samples, 10.00%', '/absent/app']);
  await page.mouse.click(...(await flamePoint(page, 0.5, 3)));
  await expectRows(page, 'callers', ['0 10 main']);
  assert.deepEqual((await tipAt(page, 0.99, 4)).slice(0, 2), ['leaf', '10 samples, 10.00%']);
  await page.keyboard.press('Escape');
  assert.equal((await tipAt(page, 0.99, 2))[0], 'churn');
});

on('tree.html', 'the keys walk the frames', async (page) => {
  for (const key of ['1', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'Enter']) {
    await page.keyboard.press(key);
  }
  assert.match(await page.textContent('#flame-status'), /^read .* 15 samples/);
  assert.equal((await tipAt(page, 0.01, 4))[0], 'sys_read');
});

on('tree.html', 'inverted, it starts from the running functions', async (page) => {
  await page.keyboard.press('i');
  assert.deepEqual((await tipAt(page, 0.35, 1)).slice(0, 2), ['leaf', '40 samples, 40.00%']);
  assert.deepEqual((await tipAt(page, 0.35, 2)).slice(0, 2), ['right', '10 samples, 10.00%']);
});

on('tree.html', 'a search counts each sample once and fades the rest', async (page) => {
  await page.keyboard.press('/');
  await page.keyboard.type('SPIRAL');
  assert.equal(await page.textContent('#matched'), '20.00%');
  await expectRows(page, 'functions', ['20 20 spiral']);
  assert.equal((await colourAt(page, 0.7, 3))[3], 255);
  assert((await colourAt(page, 0.2, 3))[3] < 128);
  await page.fill('#search', '/^le/');
  assert.equal(await page.textContent('#matched'), '40.00%');
  await page.fill('#search', '/(/');
  await expectRows(page, 'functions', []);
});

for (const colorScheme of ['light', 'dark']) {
  on('tree.html', `kernel and JIT frames have their colours when ${colorScheme}`, async (page) => {
    assert(isRed(await colourAt(page, 0.2, 4)));
    assert(isBlue(await colourAt(page, 0.4, 4)));
    assert(isGreen(await colourAt(page, 0.9, 2)));
    const isLight = async () => (await colourAt(page, 0.5, 0))[0] > 185;
    assert.equal(await isLight(), colorScheme === 'light');
    await page.click('#theme');
    assert.equal(await isLight(), colorScheme === 'dark');
  }, { colorScheme });
}

on('wall.html', 'a wall-clock profile shows time, and shares by time', async (page) => {
  assert.deepEqual(await tipAt(page, 0.6, 3), ['[blocked]', '700 ms, 70.00%']);
  assert(isViolet(await colourAt(page, 0.6, 3)));
  assert.equal(await page.textContent('#amount'), '1.00 s');
});

on('compared.html', 'a comparison colours real changes, and shows what is gone', async (page) => {
  assert(isBlue(await colourAt(page, 0.05, 3)));
  assert(isRed(await colourAt(page, 0.5, 3)));
  assert(isGrey(await colourAt(page, 0.9, 3)));
  assert.match((await tipAt(page, 0.5, 3)).join('\n'), /1M events → 2M events.*\n.*slower/);
  await expectRows(page, 'functions', [
    '1M 2M +100.0% 2M hot',
    '500,000 100,000 −80.0% 100,000 cured',
    '0 90,000 new 90,000 added',
    '80,000 0 gone 0 gone',
    '1M 1.01M +1.0% 1.01M steady',
    '0 0 0 3.2M main',
  ]);
  await page.getByLabel('Show').selectOption('before');
  assert.equal((await tipAt(page, 0.21, 3))[0], 'gone');
});

on('tree.svg', 'the SVG zooms and searches', async (page) => {
  const frame = (name) => page.locator(`#frames > svg:has(> text:text-is("${name}"))`).first();
  page.once('dialog', (dialog) => dialog.accept('spiral'));
  await page.click('#search');
  assert.equal(await page.textContent('#search'), 'Matching frames cover 20.0%');
  await frame('read').click();
  assert.equal(await frame('sys_read').getAttribute('width'), '100%');
  assert(await frame('left').isHidden());
  await frame('all').click();
  assert.equal(await frame('sys_read').getAttribute('width'), '15%');
});

on('markup.svg', 'names in the SVG stay text', async (page) => {
  assert.equal(await page.locator('#frames > svg').count(), 7);
  assert.equal(await page.locator('script, img, parsererror').count(), 1);
});
