// Decoded pixels, and straightening crops from them: `Picture` of vision/imaging.py.

/** @typedef {{width: number, height: number, pixels: Uint32Array}} Level RGBA, a word a pixel. */

/** Red and blue share a word with room between them, so that one sum serves both. */
const [RED_BLUE, GREEN] = [0xff00ff, 0xff00];

/** @param {Level} level @returns {Level} */
function halved({ width: stride, height: rows, pixels: from }) {
  const [width, height] = [stride >> 1, rows >> 1];
  const pixels = new Uint32Array(width * height);
  for (let y = 0, to = 0; y < height; y++)
    for (let x = 0, at = 2 * y * stride; x < width; x++, at += 2) {
      const [a, b, c, d] = [from[at], from[at + 1], from[at + stride], from[at + stride + 1]];
      const outer = (a & RED_BLUE) + (b & RED_BLUE) + (c & RED_BLUE) + (d & RED_BLUE) + 0x20002;
      const green = (a & GREEN) + (b & GREEN) + (c & GREEN) + (d & GREEN) + 0x200;
      pixels[to++] = ((outer >> 2) & RED_BLUE) | ((green >> 2) & GREEN);
    }
  return { width, height, pixels };
}

/** @param {number} a @param {number} b @param {number} share Of `b`, in 256ths. */
function mixed(a, b, share) {
  const rest = 256 - share;
  const outer = Math.imul(a & RED_BLUE, rest) + Math.imul(b & RED_BLUE, share) + 0x800080;
  const green = (a & GREEN) * rest + (b & GREEN) * share + 0x8000;
  return ((outer >>> 8) & RED_BLUE) | ((green >>> 8) & GREEN);
}

/** @param {Level} level @param {number} x @param {number} y @param {number} outside */
const pixelAt = ({ width, height, pixels }, x, y, outside) =>
  x >= 0 && y >= 0 && x < width && y < height ? pixels[y * width + x] : outside;

/**
 * @param {Level} level
 * @param {Float64Array} matrix From the unit square to the level's pixels.
 * @param {number} width @param {number} height @param {number} outside
 * @returns {Level}
 */
function warped(level, matrix, width, height, outside) {
  const [a, b, c, d, e, f, g, h, i] = matrix;
  const pixels = new Uint32Array(width * height);
  for (let row = 0, to = 0; row < height; row++) {
    const v = (row + 0.5) / height;
    for (let column = 0; column < width; column++) {
      const u = (column + 0.5) / width;
      const scale = 256 / (g * u + h * v + i);
      // In 256ths of a pixel, from the centre of the pixel before the first.
      const x = (a * u + b * v + c) * scale + 128.5;
      const y = (d * u + e * v + f) * scale + 128.5;
      if (!(x >= 0 && y >= 0 && x < 1e9 && y < 1e9)) {
        pixels[to++] = outside;
        continue;
      }
      const right = x >> 8;
      const below = y >> 8;
      const upper = mixed(
        pixelAt(level, right - 1, below - 1, outside),
        pixelAt(level, right, below - 1, outside),
        x & 255,
      );
      const lower = mixed(
        pixelAt(level, right - 1, below, outside),
        pixelAt(level, right, below, outside),
        x & 255,
      );
      pixels[to++] = mixed(upper, lower, y & 255);
    }
  }
  return { width, height, pixels };
}

export class Picture {
  /** @type {Level[]} */
  #levels;

  /** @param {ImageData} image */
  constructor({ width, height, data }) {
    this.width = width;
    this.height = height;
    this.#levels = [
      { width, height, pixels: new Uint32Array(data.buffer, data.byteOffset, width * height) },
    ];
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
