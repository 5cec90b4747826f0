// Decoded pixels, and straightening crops from them: `Picture` of vision/imaging.py.

/** @typedef {{width: number, height: number, pixels: Int32Array}} Level RGBA, a word a pixel. */

/** Red and blue share a word with room between them, so that one sum serves both. */
const RED_BLUE = 0xff00ff;
const GREEN = 0xff00;

/** @param {Level} level @returns {Level} */
function halved({ width: stride, height: rows, pixels: from }) {
  const [width, height] = [stride >> 1, rows >> 1];
  const pixels = new Int32Array(width * height);
  for (let y = 0, to = 0; y < height; y++)
    for (let x = 0, at = 2 * y * stride; x < width; x++, at += 2) {
      const a = from[at];
      const b = from[at + 1];
      const c = from[at + stride];
      const d = from[at + stride + 1];
      const outer = (a & RED_BLUE) + (b & RED_BLUE) + (c & RED_BLUE) + (d & RED_BLUE) + 0x20002;
      const green = (a & GREEN) + (b & GREEN) + (c & GREEN) + (d & GREEN) + 0x200;
      pixels[to++] = ((outer >> 2) & RED_BLUE) | ((green >> 2) & GREEN);
    }
  return { width, height, pixels };
}

/** @param {number} a @param {number} b @param {number} share Of `b`, in 256ths. */
function mixed(a, b, share) {
  const rest = 256 - share;
  const outer = (Math.imul(a & RED_BLUE, rest) + Math.imul(b & RED_BLUE, share) + 0x800080) | 0;
  const green = (Math.imul(a & GREEN, rest) + Math.imul(b & GREEN, share) + 0x8000) | 0;
  return ((outer >> 8) & RED_BLUE) | ((green >> 8) & GREEN);
}

/**
 * A sample at the picture's edge, or beyond it.
 * @param {Level} level @param {number} x @param {number} y @param {number} outside
 */
function atTheEdge({ width, height, pixels }, x, y, outside) {
  if (!(x > -256 && y > -256 && x < width * 256 && y < height * 256)) return outside;
  const [left, top] = [Math.floor(x), Math.floor(y)];
  /** @param {number} column @param {number} row */
  const at = (column, row) =>
    column >= 0 && row >= 0 && column < width && row < height
      ? pixels[row * width + column]
      : outside;
  /** @param {number} row */
  const across = (row) => mixed(at(left >> 8, row), at((left >> 8) + 1, row), left & 255);
  return mixed(across(top >> 8), across((top >> 8) + 1), top & 255);
}

/**
 * @param {Level} level
 * @param {Float64Array} matrix From the unit square to the level's pixels.
 * @param {number} width @param {number} height @param {number} outside
 * @returns {Level}
 */
function warped(level, matrix, width, height, outside) {
  const pixels = new Int32Array(width * height);
  for (let row = 0; row < height; row++)
    warpRow(
      level,
      matrix,
      (row + 0.5) / height,
      pixels.subarray(row * width, (row + 1) * width),
      outside,
    );
  return { width, height, pixels };
}

/**
 * A function of its own, so that the browser compiles it once and early.
 * @param {Level} level @param {Float64Array} matrix @param {number} down
 * @param {Int32Array} row @param {number} outside
 */
function warpRow(level, matrix, down, row, outside) {
  const { width, height, pixels } = level;
  const [stepX, stepY, stepZ] = [0, 3, 6].map((at) => matrix[at] / row.length);
  const [firstX, firstY, firstZ] = [0, 3, 6].map((at) => matrix[at + 1] * down + matrix[at + 2]);
  for (let column = 0; column < row.length; column++) {
    const scale = 256 / (firstZ + stepZ * (column + 0.5));
    // In 256ths of a pixel, from the centre of the first one.
    const x = (firstX + stepX * (column + 0.5)) * scale - 127.5;
    const y = (firstY + stepY * (column + 0.5)) * scale - 127.5;
    if (x >= 0 && y >= 0 && x < (width - 1) * 256 && y < (height - 1) * 256) {
      const at = (y >> 8) * width + (x >> 8);
      const upper = mixed(pixels[at], pixels[at + 1], x & 255);
      row[column] = mixed(
        upper,
        mixed(pixels[at + width], pixels[at + width + 1], x & 255),
        y & 255,
      );
    } else row[column] = atTheEdge(level, x, y, outside);
  }
}

export class Picture {
  /** @type {Level[]} */
  #levels;

  /** @param {ImageData} image */
  constructor({ width, height, data }) {
    this.width = width;
    this.height = height;
    this.#levels = [
      { width, height, pixels: new Int32Array(data.buffer, data.byteOffset, width * height) },
    ];
  }

  /** Free the pixels now; the garbage collector would let several photos pile up. */
  close() {
    for (const { pixels } of this.#levels.splice(0)) {
      const buffer = /** @type {ArrayBuffer} */ (pixels.buffer);
      buffer.transfer?.(0);
    }
  }

  /**
   * A stack of RGB crops.
   * @param {Float64Array} plans For each crop its matrix, its halvings and its samples.
   * @param {number} width @param {number} height @param {number} grey
   */
  warp(plans, width, height, grey) {
    const crops = new Uint8Array((plans.length / 11) * width * height * 3);
    const levels = this.#levels;
    for (let plan = 0, to = 0; plan < plans.length; plan += 11) {
      const [halvings, samples] = plans.subarray(plan + 9);
      while (levels.length <= halvings) levels.push(halved(levels[levels.length - 1]));
      const large = warped(
        levels[halvings],
        plans.subarray(plan),
        width * samples,
        height * samples,
        grey * 0x10101,
      );
      const { pixels } = samples > 1 ? halved(large) : large;
      for (let at = 0; at < pixels.length; at++) {
        crops[to++] = pixels[at];
        crops[to++] = pixels[at] >> 8;
        crops[to++] = pixels[at] >> 16;
      }
    }
    return crops;
  }
}
