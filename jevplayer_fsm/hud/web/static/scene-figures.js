// What moves: the bot, the creatures, and the marks of what the bot is doing.

import { ease, turn } from "./scene-camera.js";
import { partsOf } from "./scene-creatures.js";
import { GLOWING, OPEN_SKY, ROOFED, addBox } from "./scene-quads.js";

const LEAP = 8; // further than this in one frame, it has not walked
const [GREEN, AMBER, BLACK] = [[0.24, 0.86, 0.59], [1, 0.76, 0.3], [0.05, 0.05, 0.07]];
const SHELL = [-0.01, -0.01, -0.01, 1.01, 1.01, 1.01];
const DOT = [0.41, 0.02, 0.41, 0.59, 0.07, 0.59];

export class Figures {
  constructor(painter) {
    this.painter = painter;
    this.all = new Map();
    this.meshes = {};
  }

  take({ bot, creatures, cover }) {
    const drawn = [bot, ...creatures].map((now) => {
      const figure = this.all.get(now.id) ?? { ...now, stride: 0, swing: 0 };
      figure.parts ??= partsOf(now === bot ? "the bot" : now.name);
      return [now.id, Object.assign(figure, { now })];
    });
    this.all = new Map(drawn);
    this.bot = this.all.get(bot.id);
    this.exposure = cover > 0 ? ROOFED : OPEN_SKY;
  }

  /** Frames come ten times a second, so each figure glides towards its last place. */
  move(seconds) {
    for (const figure of this.all.values()) {
      const { position, now } = figure;
      const way = now.position.map((at, axis) => at - position[axis]);
      const share = Math.hypot(...way) > LEAP ? 1 : ease(seconds, 9);
      const walked = Math.hypot(way[0], way[2]) * share;
      figure.position = position.map((at, axis) => at + way[axis] * share);
      figure.yaw += turn(figure.yaw, now.yaw) * share;
      figure.pitch = now.pitch;
      figure.stride += 2.4 * walked;
      figure.swing += (Math.min(walked / (seconds || 1) / 4, 1) - figure.swing) * ease(seconds, 8);
    }
  }

  draw(view, showsBot) {
    const floats = [];
    for (const figure of this.all.values()) {
      if (figure !== this.bot || showsBot) this.#addFigure(floats, figure, view.eye);
    }
    this.#paint("figures", floats, view);
  }

  /** The crack of a dig lies on its block. The route and the target show through the ground. */
  drawMarks(view, { route, target, digging, dug }, seconds) {
    const [flat, frame] = ["flat #ffffff", "frame #ffffff"].map((it) => this.painter.atlas.tile(it));
    const at = (cell) => (point) => point.map((it, axis) => it + cell[axis] - view.eye[axis]);
    const [near, through] = [[], []];
    if (digging) {
      addBox(near, SHELL, at(digging), flat, [...BLACK, 0.1 + 0.6 * dug], GLOWING);
      addBox(near, SHELL, at(digging), frame, [1, 1, 1], GLOWING);
    }
    for (const [index, cell] of route.entries()) {
      const pulse = 0.6 + 0.3 * Math.sin(index * 0.9 - seconds * 6);
      addBox(through, DOT, at(cell), flat, [...GREEN, pulse], GLOWING);
    }
    if (target && `${target}` !== `${digging}`) {
      addBox(through, SHELL, at(target), frame, [...AMBER, 0.9], GLOWING);
    }
    this.#paint("cracks", near, view);
    this.painter.pass("marks");
    this.#paint("marks", through, view);
  }

  #paint(name, floats, view) {
    this.meshes[name] = this.painter.load(this.meshes[name], floats);
    this.painter.draw(this.meshes[name], view.eye, view);
  }

  #addFigure(floats, { position, yaw, now, parts, stride, swing }, eye) {
    const [width, height] = [now.width || 0.6, now.height || 1];
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    const tile = this.painter.atlas.tile("flat #ffffff");
    for (const [box, colour, swings] of parts) {
      const lean = swings * swing * 0.75 * Math.sin(stride);
      const place = ([across, up, along]) => {
        const [x, z] = [across * width, along * width + (box[4] - up) * height * lean];
        const offset = [x * cos + z * sin, up * height, z * cos - x * sin];
        return offset.map((it, axis) => it + position[axis] - eye[axis]);
      };
      addBox(floats, box, place, tile, colour, this.exposure);
    }
  }
}
