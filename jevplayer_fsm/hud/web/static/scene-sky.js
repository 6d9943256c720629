// The light of the hour.

const DAY = { top: [0.3, 0.53, 0.9], horizon: [0.72, 0.84, 0.96], light: [1, 1, 0.97] };
const DUSK = { top: [0.2, 0.25, 0.5], horizon: [0.98, 0.6, 0.38], light: [0.9, 0.7, 0.58] };
const NIGHT = { top: [0.02, 0.03, 0.09], horizon: [0.07, 0.1, 0.2], light: [0.3, 0.36, 0.55] };
const SHADOW = [0.27, 0.4, 0.3]; // where no ground has been seen
const CAVE = [0.075, 0.08, 0.1];
const NO_SKY = {
  the_nether: { colour: [0.22, 0.05, 0.04], light: [0.85, 0.62, 0.55] },
  the_end: { colour: [0.06, 0.04, 0.1], light: [0.75, 0.72, 0.85] },
};
const DEEP = 3; // under this much ground, nothing of the sky is left

const mix = (a, b, share) => a.map((it, i) => it + (b[i] - it) * share);

export function skyAt({ time, dimension, cover }) {
  if (Object.hasOwn(NO_SKY, dimension)) {
    const { colour, light } = NO_SKY[dimension];
    return { top: colour, horizon: colour, unseen: colour, light, gloom: light, sun: [0, 0, 0] };
  }
  const angle = (time / 24000) * 2 * Math.PI; // the sun rises in the east at 0
  const height = Math.sin(angle) + 0.12;
  const [other, share] = [height > 0 ? DAY : NIGHT, Math.min(Math.abs(height) / 0.28, 1)];
  const buried = Math.min(cover / DEEP, 1);
  const light = mix(DUSK.light, other.light, share);
  const colour = (part) => mix(mix(DUSK[part], other[part], share), CAVE, buried);
  return {
    top: colour("top"),
    horizon: colour("horizon"),
    unseen: mix(light.map((it, i) => it * SHADOW[i]), CAVE, buried),
    light,
    gloom: [0.4, 0.42, 0.5],
    sun: buried < 0.5 ? [Math.cos(angle), Math.sin(angle), 0] : [0, 0, 0],
  };
}
