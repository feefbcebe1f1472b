// Runs recipe.js in Chromium on the job in a JSON file, and prints the result as JSON.
import { readFile, writeFile } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import which from 'which';

// Nothing is served: the page's requests are answered from here.
const ORIGIN = 'http://localhost';
const PAGE = `${ORIGIN}/benches/peer/`;
const IMPORTS = { three: '/node_modules/three/build/three.module.js', 'three/': '/node_modules/three/' };
// Left to itself, headless Chromium draws with SwiftShader, which would flatter pelage.
const REAL_DRIVER = ['--enable-gpu', '--ignore-gpu-blocklist', '--disable-gpu-watchdog'];

/** @type {import('./recipe.js').Job} */
const job = JSON.parse(await readFile(process.argv[2], 'utf8'));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? which.sync('chromium'),
  args: [...REAL_DRIVER, ...(process.platform === 'linux' ? ['--use-angle=gl-egl'] : [])],
});
try {
  const page = await browser.newPage();
  page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
  await page.route(`${ORIGIN}/**/*.js`, (route) =>
    route.fulfill({ path: `${import.meta.dirname}/../..${new URL(route.request().url()).pathname}` }),
  );
  await page.route(PAGE, (route) =>
    route.fulfill({ contentType: 'text/html', body: `<script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>` }),
  );
  for (const [index, { file }] of job.herds.entries()) {
    await page.route(`${ORIGIN}/${index}.glb`, (route) => route.fulfill({ path: file }));
  }
  await page.goto(PAGE);
  const { dataUrl, ...result } = await page.evaluate(async (given) => (await import('./recipe.js')).run(given), job);
  await writeFile(job.picture, Buffer.from(await (await fetch(dataUrl)).arrayBuffer()));
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
}
