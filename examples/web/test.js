// Opens the built page in Chromium, on its software WebGPU, and checks the picture. Run it with scripts/test-web.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import which from 'which';

// Nothing is served: the page's requests are answered from this folder.
const ORIGIN = 'http://localhost';
const SOFTWARE_WEBGPU = '--enable-unsafe-webgpu --use-webgpu-adapter=swiftshader --enable-features=Vulkan --use-angle=swiftshader --use-vulkan=swiftshader';

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? which.sync('chromium'), args: SOFTWARE_WEBGPU.split(' ') });
after(() => browser.close());

async function open(before = () => {}) {
  const page = await browser.newPage({ viewport: { width: 640, height: 400 }, locale: 'en-US' });
  page.setDefaultTimeout(90_000);
  // Closing the page ends any wait at once.
  const fail = (reason) => {
    console.error(reason);
    page.close();
  };
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && fail(message.text()));
  page.on('pageerror', (error) => fail(String(error)));
  await page.route(`${ORIGIN}/**`, (route) => route.fulfill({ path: import.meta.dirname + new URL(route.request().url()).pathname }));
  await page.addInitScript(before);
  await page.goto(`${ORIGIN}/index.html`);
  return page;
}

/** Waits for a frame that began after this call, and for its counters. Returns its pixels. */
async function picture(page, name) {
  const frames = Number((await page.getAttribute('canvas', 'data-frames')) ?? 0);
  await page.waitForFunction(
    (frames) => document.querySelector('canvas').dataset.frames > frames + 1 || /Error|needs/.test(document.querySelector('#message').textContent),
    frames,
  );
  assert.equal(await page.textContent('#message'), 'Loading…');
  const path = `${import.meta.dirname}/target/${name}.png`;
  const { data } = PNG.sync.read(await page.screenshot({ path, style: 'form { display: none }' }));
  return Array.from({ length: data.length / 4 }, (_, index) => data.subarray(4 * index, 4 * index + 3));
}

const isFox = ([red, green, blue]) => red > 1.4 * green && red > 1.8 * blue && red > 50;
const share = (pixels, holds) => pixels.filter(holds).length / pixels.length;
const moved = (a, b) => share(a, (pixel, index) => isFox(pixel) !== isFox(b[index]));
const drawn = async (page) => Number((await page.textContent('#counters')).split(' ')[0].replace(',', ''));

test('the herd is drawn, walks, and follows the controls', async () => {
  const page = await open();
  const herd = await picture(page, 'herd');
  assert.ok(share(herd, isFox) > 0.08 && share(herd, ([red, , blue]) => blue > red + 30) > 0.3);
  assert.ok((await drawn(page)) > 10 && (await drawn(page)) < 100);

  await page.fill('#count', '0');
  const alone = await picture(page, 'alone');
  assert.ok(share(alone, isFox) > 0.015 && share(alone, isFox) < share(herd, isFox) / 3);
  assert.equal(await drawn(page), 1);
  assert.ok(moved(alone, await picture(page, 'later')) > 0.0002, 'it walks');

  await page.check('#rain');
  const red = (pixels) => pixels.filter(isFox).reduce((sum, [red]) => sum + red, 0) / pixels.filter(isFox).length;
  assert.ok(red(await picture(page, 'wet')) < 0.92 * red(alone));

  await page.mouse.move(350, 300);
  await page.mouse.down();
  await page.mouse.move(150, 300, { steps: 2 });
  await page.mouse.up();
  await page.mouse.wheel(0, 300);
  assert.ok(share(await picture(page, 'turned'), isFox) < 0.5 * share(alone, isFox), 'it is seen from ahead and afar');

  await page.check('#overdraw');
  await page.evaluate(async () => (await import('./page.js')).demo.compile_other_shaders());
  assert.ok(share(await picture(page, 'overdraw'), isFox) < 0.002);
  await page.close();
});

test('without WebGPU the page says so', async () => {
  const page = await open(() => delete Navigator.prototype.gpu);
  await page.getByText('This page needs WebGPU').waitFor();
  assert.ok(await page.isHidden('form'));
});
