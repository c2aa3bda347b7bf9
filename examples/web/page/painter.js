// Draws coloured triangles and lines with WebGL.

const VERTEX_SHADER = `
  attribute vec3 position, color;
  uniform vec4 extent;
  uniform vec3 view; // Yaw, pitch, and the canvas's height over its width.
  varying vec3 shade;
  vec2 turn(vec2 point, float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point; }
  void main() {
    vec3 point = (position - extent.xyz) / extent.w;
    point.xz = turn(point.xz, view.x);
    point.yz = turn(point.yz, view.y);
    float depth = 3.0 - point.z;
    gl_Position = vec4(2.8 * point.x * view.z, 2.8 * point.y, depth - 0.4, depth);
    shade = color;
  }`;
const FRAGMENT_SHADER = `
  varying mediump vec3 shade;
  void main() { gl_FragColor = vec4(shade, 1.0); }`;

export class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl");
    if (!gl) throw new Error("this browser has no WebGL");
    this.gl = gl;
    this.program = gl.createProgram();
    [VERTEX_SHADER, FRAGMENT_SHADER].forEach((source, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    });
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    ["position", "color"].forEach((name, index) => {
      const attribute = gl.getAttribLocation(this.program, name);
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, 24, 12 * index);
    });
    // Lines stay in front of the faces that they border.
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(2, 4);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.clearColor(0.9, 0.94, 0.98, 1);
  }

  /**
   * @param {Float32Array} extent The centre and radius of what is to be in view.
   * @param {[number, number]} angles Yaw and pitch.
   * @param {Float32Array} triangles
   * @param {Float32Array} lines
   * @returns {void}
   */
  paint(extent, [yaw, pitch], triangles, lines) {
    const { gl, program } = this;
    gl.uniform4fv(gl.getUniformLocation(program, "extent"), extent);
    gl.uniform3f(gl.getUniformLocation(program, "view"), yaw, pitch, gl.canvas.height / gl.canvas.width);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    [triangles, lines].forEach((vertices, index) => {
      gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STREAM_DRAW);
      gl.drawArrays(index ? gl.LINES : gl.TRIANGLES, 0, vertices.length / 6);
    });
  }
}
