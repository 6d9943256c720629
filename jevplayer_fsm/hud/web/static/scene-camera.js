// Where the 3D view is seen from. Yaw runs from north towards west, as in the body's messages.

const EYES = 1.62;
const FIELD = (70 * Math.PI) / 180;
const [NEAR, FAR] = [0.08, 90];
const ABOVE_GROUND = { back: 7, tilt: -0.42 };
const UNDERGROUND = { back: 5, tilt: -0.68 };
const INTO_A_PIT = -1.2;

/** The shorter way round from one angle to another. */
export const turn = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/** The share of a gap that closes in this time, whatever the frame rate. */
export const ease = (seconds, rate) => 1 - Math.exp(-seconds * rate);

const ahead = (yaw, pitch) => [
  -Math.sin(yaw) * Math.cos(pitch),
  Math.sin(pitch),
  -Math.cos(yaw) * Math.cos(pitch),
];

export class Camera {
  constructor(kind) {
    Object.assign(this, { kind, yaw: null, pitch: 0, back: 0, eye: [0, 0, 0] });
  }

  /** Underground it stands in the rock, and what would hide the bot is cut away. */
  move(bot, land, isUnderground, seconds) {
    const head = [bot.position[0], bot.position[1] + EYES, bot.position[2]];
    const isFirst = this.kind === "first";
    let { back, tilt } = isUnderground ? UNDERGROUND : ABOVE_GROUND;
    this.yaw ??= bot.yaw;
    const isBlocked = (blocks) =>
      land.isSolid(...ahead(this.yaw, tilt).map((it, axis) => Math.floor(head[axis] - it * blocks)));
    if (!isUnderground && [0.8, 1.4].some(isBlocked)) tilt = INTO_A_PIT;
    this.yaw += turn(this.yaw, bot.yaw) * ease(seconds, isFirst ? 9 : 0.9);
    this.pitch += ((isFirst ? bot.pitch : tilt) - this.pitch) * ease(seconds, isFirst ? 9 : 2);
    const way = ahead(this.yaw, this.pitch);
    const behind = (blocks) => head.map((at, axis) => at - way[axis] * blocks);
    for (let blocks = 2; blocks < back && !isUnderground; blocks += 0.5) {
      if (land.isSolid(...behind(blocks).map(Math.floor))) back = Math.max(blocks - 0.7, 2.5);
    }
    this.back += (back - this.back) * ease(seconds, back < this.back ? 6 : 1.5);
    if (isFirst) this.back = 0;
    this.eye = behind(this.back);
    this.cutsAway = isUnderground && !isFirst;
  }

  /** The matrix is for places relative to `eye`, so that far from the origin nothing trembles. */
  view(aspect) {
    const forward = ahead(this.yaw, this.pitch);
    const up = ahead(this.yaw, this.pitch + Math.PI / 2);
    const right = [Math.cos(this.yaw), 0, -Math.sin(this.yaw)];
    const tall = Math.tan(FIELD / 2) / Math.min(aspect, 1);
    const wide = tall * aspect;
    const depth = (FAR + NEAR) / (FAR - NEAR);
    const column = (i) => [right[i] / wide, up[i] / tall, forward[i] * depth, forward[i]];
    const { eye } = this;
    return {
      eye,
      cutsAway: this.cutsAway,
      matrix: [...[0, 1, 2].flatMap(column), 0, 0, (-2 * FAR * NEAR) / (FAR - NEAR), 0],
      axes: [...right.map((it) => it * wide), ...up.map((it) => it * tall), ...forward],
      /** Whether a ball may be in the picture. */
      holds(centre, radius) {
        const along = (axis) => axis.reduce((sum, it, i) => sum + it * (centre[i] - eye[i]), 0);
        const fits = (axis, slope) =>
          Math.abs(along(axis)) < along(forward) * slope + radius * Math.hypot(1, slope);
        return fits(right, wide) && fits(up, tall);
      },
    };
  }
}
