// The page's controls and its frame loop.
import init, { Controls, Demo } from './pkg/pelage_web.js';

const NO_WEBGPU = 'This page needs WebGPU, which this browser lacks or has turned off. It must also come from https or localhost.';

/** @param {string} selector */
const element = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {HTMLCanvasElement} canvas */
function orbit(canvas) {
  const controls = Object.assign(new Controls(), { yaw: 0.2, pitch: 0.3, distance: 2.2 });
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (event.buttons === 0) return;
    controls.yaw -= 0.005 * event.movementX;
    controls.pitch = clamp(controls.pitch + 0.005 * event.movementY, -0.1, 1.5);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    controls.distance = clamp(controls.distance * Math.exp(0.001 * event.deltaY), 0.5, 400);
  };
  return controls;
}

/** @param {Demo} demo @param {HTMLCanvasElement} canvas */
async function run(demo, canvas) {
  const controls = orbit(canvas);
  for (let frames = 0; ; ) {
    const milliseconds = await new Promise(requestAnimationFrame);
    [controls.width, controls.height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    controls.count = Math.round(10 ** element('#count').valueAsNumber);
    controls.rain = element('#rain').checked;
    controls.overdraw = element('#overdraw').checked;
    if (!demo.draw(controls, milliseconds / 1000)) continue;

    const [visible, triangles, draws, bytes] = demo.counters();
    element('#foxes').value = `${controls.count.toLocaleString()} in the herd`;
    element('#counters').textContent = `${visible.toLocaleString()} drawn
      ${triangles.toLocaleString()} triangles in ${draws} draws
      ${(bytes / 1e6).toFixed(1)} MB on the GPU`;
    canvas.dataset.frames = String(++frames);
  }
}

/** @param {string | Error} problem */
function report(problem) {
  Object.assign(element('#message'), { hidden: false, textContent: String(problem) });
  element('form').hidden = true;
}

async function start() {
  if (!(await navigator.gpu?.requestAdapter())) return report(NO_WEBGPU);
  await init();
  const canvas = document.getElementsByTagName('canvas')[0];
  const opened = await Demo.open(canvas);
  [element('#message').hidden, element('form').hidden] = [true, false];
  run(opened, canvas).catch(report);
  return opened;
}

export const demo = await start().catch(report);
