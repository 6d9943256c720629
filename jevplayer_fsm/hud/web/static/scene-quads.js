// Turns boxes into quads, in the vertex form of scene-painter.js.

/** For each face (-x, +x, -y, +y, -z, +z): its axis, its shade, and its corners from bottom left. */
export const FACES = [
  { axis: 0, shade: 0.7, corners: [[0, 0, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]] },
  { axis: 0, shade: 0.7, corners: [[1, 0, 1], [1, 0, 0], [1, 1, 0], [1, 1, 1]] },
  { axis: 1, shade: 0.55, corners: [[0, 0, 0], [1, 0, 0], [1, 0, 1], [0, 0, 1]] },
  { axis: 1, shade: 1, corners: [[0, 1, 1], [1, 1, 1], [1, 1, 0], [0, 1, 0]] },
  { axis: 2, shade: 0.84, corners: [[1, 0, 0], [0, 0, 0], [0, 1, 0], [1, 1, 0]] },
  { axis: 2, shade: 0.84, corners: [[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]] },
];
/** The exposures: where a surface gets its light from. */
export const [ROOFED, OPEN_SKY, GLOWING] = [0, 1, 2];

const NEVER_CUT = [0, -999, 0];
const TEXELS = [[0, 1], [1, 1], [1, 0], [0, 0]];

export const cornersOf = (face, box) =>
  face.corners.map((corner) => corner.map((high, axis) => box[axis + 3 * high]));

/** `tints` has red, green, blue and alpha for each corner. A block's `cell` may get it cut away. */
export function addQuad(floats, points, [left, top, side], tints, exposure, cell = NEVER_CUT) {
  for (const [i, point] of points.entries()) {
    const [across, down] = TEXELS[i];
    floats.push(...point, left + side * across, top + side * down, ...tints[i], exposure, ...cell);
  }
}

/** A whole box in one colour. `place` moves each corner to where it belongs. */
export function addBox(floats, box, place, tile, [red, green, blue, alpha = 1], exposure) {
  for (const face of FACES) {
    const shade = exposure === GLOWING ? 1 : face.shade;
    const tint = [red * shade, green * shade, blue * shade, alpha];
    addQuad(floats, cornersOf(face, box).map(place), tile, [tint, tint, tint, tint], exposure);
  }
}
