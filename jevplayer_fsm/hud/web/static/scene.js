// The live 3D view. worlds/minecraft/scene.py says what a frame holds.

import { element } from "./dom.js";
import { Camera } from "./scene-camera.js";
import { Figures } from "./scene-figures.js";
import { Land } from "./scene-land.js";
import { Painter } from "./scene-painter.js";
import { poll } from "./scene-poll.js";
import { skyAt } from "./scene-sky.js";

export { mountJourney } from "./journey.js";

const POLL_MS = 100;
const CAMERAS = { follow: "Follow", first: "First person" };
const SLOW_FRAME_MS = 33;
const QUICK_FRAME_MS = 20;
const LEAST_SHARPNESS = 0.5;
const MOST_PIXELS = 1920 * 1080;

/** Fills `host`, and gives it the class `showing` while there is something to draw. */
export function mountScene(host) {
  const canvas = element("canvas", "");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "What the bot has seen, in 3D");
  const options = new URLSearchParams(location.search);
  const camera = new Camera(options.get("camera") === "first" ? "first" : "follow");
  const sharpness = new Sharpness(options.has("sharp"));
  host.append(element("div", "scene-layer", canvas, cameraButtons(camera)));
  let stage; // made with the first frame, so that other games cost no WebGL
  let frame = null;

  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => location.reload());
  poll("scene", host, POLL_MS, {
    clear: () => stage?.land.clear(),
    take(answer) {
      if (answer && stage === undefined) stage = makeStage(canvas);
      if (stage === null) host.hidden = true; // and so nothing more is asked for
      frame = stage && !stage.painter.gl.isContextLost() ? answer : null;
      host.classList.toggle("showing", Boolean(frame));
      if (!frame) return;
      stage.land.take(frame.patches, frame.bot.position);
      stage.figures.take(frame);
    },
  });

  let last = performance.now();
  requestAnimationFrame(function next(now) {
    requestAnimationFrame(next);
    const ms = Math.max(now - last, 0);
    last = now;
    if (!frame || !host.offsetWidth) return;
    sharpness.fit(canvas, ms);
    draw(stage, camera, frame, ms / 1000);
  });
}

function makeStage(canvas) {
  const gl = canvas.getContext("webgl2", { antialias: false, alpha: false });
  if (!gl) return null;
  const painter = new Painter(gl);
  return { painter, land: new Land(painter), figures: new Figures(painter) };
}

function draw({ painter, land, figures }, camera, frame, seconds) {
  figures.move(seconds);
  camera.move(figures.bot, land, frame.cover > 0, seconds);
  const { width, height } = painter.gl.canvas;
  const [view, sky, bot] = [camera.view(width / height), skyAt(frame), figures.bot.position];
  painter.begin(view, sky, bot, land.lightsNear(bot));
  figures.draw(view, camera.kind === "follow");
  land.drawSolid(view, 1000 * seconds);
  painter.drawSky(view, sky);
  land.drawClear(view);
  figures.drawMarks(view, frame, performance.now() / 1000);
}

function cameraButtons(camera) {
  const buttons = Object.entries(CAMERAS).map(([kind, label]) => {
    const button = element("button", "", label);
    button.ariaPressed = kind === camera.kind;
    button.onclick = () => {
      camera.kind = kind;
      for (const each of buttons) each.ariaPressed = each === button;
    };
    return button;
  });
  return element("div", "cameras", ...buttons);
}

/** Without a graphics card, fewer pixels are drawn so that the motion stays smooth. */
class Sharpness {
  constructor(isFixed) {
    Object.assign(this, { isFixed, share: 1, ms: 0, frames: 0 });
  }

  fit(canvas, ms) {
    this.ms += Math.min(ms, 200);
    if (++this.frames === 30) {
      const mean = this.ms / this.frames;
      const change = mean > SLOW_FRAME_MS ? -0.125 : mean < QUICK_FRAME_MS ? 0.125 : 0;
      if (!this.isFixed) this.share = Math.min(Math.max(this.share + change, LEAST_SHARPNESS), 1);
      this.ms = this.frames = 0;
    }
    const sides = [canvas.clientWidth, canvas.clientHeight];
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / sides[0] / sides[1]));
    const [width, height] = sides.map((side) => Math.round(side * density * this.share));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }
}
