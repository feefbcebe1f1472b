// Shell fur as it is usually written for three.js: each creature's whole mesh, once for each shell.
// The creatures stand at rest, which spares three.js the skinning that pelage does.
import * as three from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

/**
 * @typedef {{ file: string, height: number | null, length: number, density: number, places: number[][] }} Herd
 * @typedef {{ size: [number, number], fov: number, worldFromView: number[], background: number[], herds: Herd[], picture: string }} Job
 */

const TIMED_FRAMES = 3;
const SURFACE = { vertexColors: true, roughness: 0.95 };

/** @param {number} metres */
function shellsAt(metres) {
  return metres < 3 ? 24 : metres < 7 ? 14 : metres < 16 ? 6 : metres < 40 ? 3 : 0;
}

const VARYINGS = 'varying vec3 gridPoint; varying float level, fur;\n';
const LIFT = `
  level = float(gl_InstanceID + 1) / SHELLS;
  fur = color.a;
  gridPoint = position * DENSITY;
  vec3 transformed = position + LENGTH * fur * level * vec3(normal.x, normal.y - 0.35 * level, normal.z);`;
const CUT = `
  if (fur < 0.02 || level > 0.05 + 1.15 * fur) discard;
  float gap = 9.0;
  for (int i = 0; i < 8; i++) {
    vec3 corner = floor(gridPoint) + vec3(i / 4, i / 2 % 2, i % 2);
    vec3 seed = fract(corner * vec3(0.8191725, 0.6710436, 0.5497005));
    vec3 away = corner + 0.8 * fract(seed * dot(seed, vec3(61.0, 83.0, 47.0))) - gridPoint;
    gap = min(gap, dot(away, away));
  }
  if (sqrt(gap) >= 0.55 - 0.55 * level) discard;
  diffuseColor.rgb *= vColor.rgb * (0.62 + 0.5 * level);`;

/** @param {Herd} herd @param {number} shells */
function furMaterial({ length, density }, shells) {
  const material = new three.MeshStandardMaterial({ ...SURFACE, side: three.DoubleSide });
  material.defines = { STANDARD: '', SHELLS: shells.toFixed(1), LENGTH: length.toFixed(6), DENSITY: density.toFixed(3) };
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = VARYINGS + shader.vertexShader.replace('#include <begin_vertex>', LIFT);
    shader.fragmentShader = VARYINGS + shader.fragmentShader.replace('#include <color_fragment>', CUT);
  };
  return material;
}

/** A mesh with its joints and its parents applied. @param {three.Mesh} mesh */
function bake(mesh) {
  const placement = mesh.matrixWorld.clone();
  if (mesh instanceof three.SkinnedMesh) {
    // At rest, every joint moves the mesh alike.
    mesh.skeleton.update();
    placement.fromArray(mesh.skeleton.boneMatrices ?? placement.elements);
  }
  const baked = new three.BufferGeometry().setIndex(mesh.geometry.index);
  for (const name of ['position', 'normal', 'color'].filter((name) => mesh.geometry.hasAttribute(name))) {
    baked.setAttribute(name, mesh.geometry.getAttribute(name).clone());
  }
  return baked.applyMatrix4(placement);
}

/** @param {string} url @param {number | null} height */
async function loadParts(url, height) {
  const root = (await new GLTFLoader().loadAsync(url)).scene;
  root.updateMatrixWorld();
  const parts = root.getObjectsByProperty('isMesh', true).map((mesh) => bake(/** @type {three.Mesh} */ (mesh)));
  const { min, max } = parts.reduce((box, part) => box.expandByObject(new three.Mesh(part)), new three.Box3());
  if (height !== null) {
    const scale = height / (max.y - min.y);
    parts.forEach((part) => part.applyMatrix4(new three.Matrix4().makeScale(scale, scale, scale).setPosition(0, -scale * min.y, 0)));
  }
  return parts;
}

/** @param {Herd} herd @param {three.BufferGeometry[]} parts @param {three.Vector3} eye */
function creatures(herd, parts, eye) {
  const skin = new three.MeshStandardMaterial(SURFACE);
  /** @type {Record<number, three.Material>} */
  const furs = {};
  return herd.places.map((place) => {
    const creature = new three.Group();
    creature.applyMatrix4(new three.Matrix4().fromArray(place));
    const shells = shellsAt(eye.distanceTo(creature.position));
    for (const part of parts) {
      creature.add(new three.Mesh(part, skin));
      if (shells > 0 && hasFur(part)) {
        creature.add(new three.InstancedMesh(part, (furs[shells] ??= furMaterial(herd, shells)), shells));
      }
    }
    return creature;
  });
}

/** @param {three.BufferGeometry} part */
function hasFur(part) {
  const paint = part.getAttribute('color');
  return paint?.itemSize === 4 && Array.from({ length: paint.count }, (_, index) => paint.getW(index)).some((fur) => fur >= 0.02);
}

/** The median time of a frame, until its pixels can be read. @param {Job} job */
export async function run(job) {
  const camera = new three.PerspectiveCamera(job.fov, job.size[0] / job.size[1], 0.05, 2000);
  camera.applyMatrix4(new three.Matrix4().fromArray(job.worldFromView));
  const sun = new three.DirectionalLight('white', 0.8 * Math.PI);
  sun.position.set(0.5, 0.8, 0.4);
  const sky = new three.HemisphereLight(new three.Color(0.25, 0.3, 0.48), new three.Color(0.13, 0.11, 0.085), Math.PI);
  const scene = new three.Scene().add(sun, sky);
  scene.background = new three.Color().fromArray(job.background);
  for (const [index, herd] of job.herds.entries()) {
    creatures(herd, await loadParts(`/${index}.glb`, herd.height), camera.position).forEach((creature) => scene.add(creature));
  }

  const renderer = new three.WebGLRenderer();
  renderer.setSize(...job.size);
  const [gl, times] = [renderer.getContext(), /** @type {number[]} */ ([])];
  for (let frame = 0; frame <= TIMED_FRAMES; frame++) {
    const began = performance.now();
    renderer.render(scene, camera);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    // The first compiles the shaders.
    if (frame > 0) times.push(performance.now() - began);
  }
  return {
    ms: times.sort((a, b) => a - b)[Math.floor(TIMED_FRAMES / 2)],
    triangles: renderer.info.render.triangles,
    adapter: gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
    dataUrl: renderer.domElement.toDataURL(),
  };
}
