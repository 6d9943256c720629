// All that speaks WebGL. The work is done for each vertex, since a processor may have to do it.

import { ATLAS_SIDE, Atlas } from "./scene-textures.js";

export const LIGHTS = 6;
export const FOG_END = 46;

/** A vertex is its place, its texel, its tint, its exposure and its cell, as scene-quads.js writes them. */
const FIELDS = [3, 2, 4, 1, 3];
const VERTEX_FLOATS = 13;
const MOST_QUADS = 16384;

const VERTEX = `#version 300 es
layout(location = 0) in vec3 place;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 tint;
layout(location = 3) in float exposure;
layout(location = 4) in vec3 cell;
uniform mat4 matrix;
uniform bool cutsAway;
uniform vec3 origin, bot, daylight, gloom, horizon, lights[${LIGHTS}];
out vec2 uv;
out vec4 shade;
out vec3 haze;
void main() {
  vec3 at = place + origin;
  float glow = 0.8 * max(1.0 - distance(at, bot) / 14.0, 0.0);
  for (int i = 0; i < ${LIGHTS}; i++) glow = max(glow, 1.0 - distance(at, lights[i]) / 9.0);
  vec3 light = mix(gloom, daylight, min(exposure, 1.0));
  light += (1.0 - light) * glow * vec3(1.2, 1.06, 0.84);
  if (exposure > 1.5) light = vec3(1.0);
  float fog = smoothstep(${FOG_END - 20}.0, ${FOG_END - 3}.0, distance(at, bot));
  uv = texel;
  shade = vec4(tint.rgb * light * (1.0 - fog), tint.a);
  haze = horizon * fog;
  vec3 off = cell + 0.5 + origin - bot;
  bool isNearWall = off.y > -1.5 && dot(off.xz, normalize(bot.xz)) < -0.4 && length(off.xz) < 3.0;
  bool isCut = cutsAway && (off.y > 0.45 || isNearWall);
  gl_Position = isCut ? vec4(2.0, 2.0, 2.0, 1.0) : matrix * vec4(at, 1.0);
}`;

const FRAGMENT = `#version 300 es
precision mediump float;
uniform sampler2D atlas;
in highp vec2 uv;
in vec4 shade;
in vec3 haze;
out vec4 colour;
void main() {
  colour = texture(atlas, uv) * shade + vec4(haze, 0.0);
}`;

const SKY_VERTEX = `#version 300 es
uniform mat3 axes;
out vec3 ray;
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  ray = axes * vec3(corner, 1.0);
  gl_Position = vec4(corner, 1.0, 1.0);
}`;

const SKY_FRAGMENT = `#version 300 es
precision highp float;
uniform vec3 top, horizon, unseen, sun;
in vec3 ray;
out vec4 colour;
void main() {
  vec3 way = normalize(ray);
  float facing = dot(way, sun); // the moon stands opposite
  float disc = step(0.998, abs(facing)) * step(0.0, way.y) * (facing > 0.0 ? 1.0 : 0.7);
  vec3 beyond = way.y > 0.0 ? top : unseen;
  colour = vec4(mix(horizon, beyond, clamp(max(way.y * 1.8, -way.y * 3.2 - 0.15), 0.0, 1.0)) + disc, 1.0);
}`;

export class Painter {
  constructor(gl) {
    this.gl = gl;
    this.atlas = new Atlas();
    this.blocks = link(gl, VERTEX, FRAGMENT);
    this.sky = link(gl, SKY_VERTEX, SKY_FRAGMENT);
    this.indices = gl.createBuffer();
    const corner = (_, i) => 4 * Math.floor(i / 6) + [0, 1, 2, 0, 2, 3][i % 6];
    const order = Uint16Array.from({ length: 6 * MOST_QUADS }, corner);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.indices);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, order, gl.STATIC_DRAW);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.CULL_FACE);
  }

  /** Puts quads into a mesh, which is made if there is none. */
  load(mesh, floats) {
    const { gl } = this;
    mesh ??= this.#newMesh();
    gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(floats), gl.DYNAMIC_DRAW);
    return Object.assign(mesh, { quads: Math.min(floats.length / VERTEX_FLOATS / 4, MOST_QUADS) });
  }

  free(mesh) {
    this.gl.deleteBuffer(mesh.buffer);
    this.gl.deleteVertexArray(mesh.array);
  }

  begin({ eye, matrix, cutsAway }, sky, bot, lights) {
    const { gl } = this;
    const { program, at } = this.blocks;
    const seen = (place) => place.map((it, axis) => it - eye[axis]);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.pass("solid");
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.useProgram(program);
    gl.uniformMatrix4fv(at.matrix, false, matrix);
    gl.uniform1i(at.cutsAway, cutsAway);
    gl.uniform3fv(at.bot, seen([bot[0], bot[1] + 1.5, bot[2]]));
    gl.uniform3fv(at.daylight, sky.light);
    gl.uniform3fv(at.gloom, sky.gloom);
    gl.uniform3fv(at.horizon, sky.horizon);
    const place = (_, i) => (lights[i] ? seen(lights[i]) : [0, 999, 0]);
    gl.uniform3fv(at["lights[0]"], Array.from({ length: LIGHTS }, place).flat());
  }

  /** `clear` is for what can be seen through, and `marks` show through walls too. */
  pass(kind) {
    const { gl } = this;
    gl[kind === "solid" ? "disable" : "enable"](gl.BLEND);
    gl[kind === "marks" ? "disable" : "enable"](gl.DEPTH_TEST);
    gl.depthMask(kind === "solid");
  }

  draw(mesh, corner, { eye }) {
    const { gl, atlas } = this;
    if (!mesh?.quads) return;
    if (atlas.takeChange()) {
      const form = [ATLAS_SIDE, ATLAS_SIDE, 0, gl.RGBA, gl.UNSIGNED_BYTE];
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, ...form, atlas.pixels);
    }
    gl.uniform3f(this.blocks.at.origin, corner[0] - eye[0], corner[1] - eye[1], corner[2] - eye[2]);
    gl.bindVertexArray(mesh.array);
    gl.drawElements(gl.TRIANGLES, 6 * mesh.quads, gl.UNSIGNED_SHORT, 0);
  }

  /** After the land, so that only the pixels which are left cost anything. */
  drawSky({ axes }, { top, horizon, unseen, sun }) {
    const { gl } = this;
    const { program, at } = this.sky;
    gl.useProgram(program);
    gl.uniformMatrix3fv(at.axes, false, axes);
    gl.uniform3fv(at.top, top);
    gl.uniform3fv(at.horizon, horizon);
    gl.uniform3fv(at.unseen, unseen);
    gl.uniform3fv(at.sun, sun);
    gl.bindVertexArray(null);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    gl.useProgram(this.blocks.program);
  }

  #newMesh() {
    const { gl } = this;
    const mesh = { array: gl.createVertexArray(), buffer: gl.createBuffer() };
    gl.bindVertexArray(mesh.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffer);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.indices);
    let offset = 0;
    for (const [location, size] of FIELDS.entries()) {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * VERTEX_FLOATS, 4 * offset);
      offset += size;
    }
    return mesh;
  }
}

/** The program, and where each of its uniforms is. */
function link(gl, vertex, fragment) {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw Error(gl.getProgramInfoLog(program));
  const count = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS);
  const names = Array.from({ length: count }, (_, i) => gl.getActiveUniform(program, i).name);
  const places = names.map((name) => [name, gl.getUniformLocation(program, name)]);
  return { program, at: Object.fromEntries(places) };
}
