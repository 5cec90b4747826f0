// Photo files. The browser decodes what people bring; MozJPEG, which needs no waiting, codes the
// examples of taught decks.

import { moduleOf } from "./assets.js";
import { Picture } from "./pictures.js";

const HEADER_BYTES = 2_000_000;
/** @type {typeof import("image-meta")} */
let library;

/** Those of the request in hand. @type {(ImageBitmap | Picture)[]} */
const open = [];

export function closePhotos() {
  for (const each of open.splice(0)) each.close();
}

/** The code of the note that says why a file cannot be opened. @param {Blob} file */
async function cause(file) {
  const start = String.fromCharCode(...new Uint8Array(await file.slice(0, 48).arrayBuffer()));
  if (/^.{4}ftyp.*avi[fs]/s.test(start)) return "photo_damaged";
  if (/^.{4}ftyp(he[ivmx]|m[is]f1)/s.test(start)) return "heic_here";
  if (/^.{4}ftyp/s.test(start)) return "a_video";
  return /^(\xff\xd8|\x89PNG|RIFF.{4}WEBP)/s.test(start) ? "photo_damaged" : "not_a_photo";
}

/** As the file's header states it. @param {Uint8Array} start */
function statedSize(start) {
  try {
    const { width = 0, height = 0 } = library.imageMeta(start);
    return { width, height };
  } catch {
    return undefined;
  }
}

/**
 * Only Chromium can decode a JPEG at a fraction of its size, and so in a fraction of the memory.
 * @param {Blob} file @param {{width: number, height: number}} size
 */
async function quartered(file, { width, height }) {
  const desired = { desiredWidth: Math.ceil(width / 4), desiredHeight: Math.ceil(height / 4) };
  const decoder = new ImageDecoder({ data: file.stream(), type: "image/jpeg", ...desired });
  const { image } = await decoder.decode();
  return createImageBitmap(image).finally(() => {
    image.close();
    decoder.close();
  });
}

/**
 * Upright, as its EXIF data says. One that is too large gives only its size.
 * @param {Blob | ImageBitmap} file @param {number} mostPixels
 */
export async function decode(file, mostPixels) {
  const isFile = file instanceof Blob;
  const start = isFile && new Uint8Array(await file.slice(0, HEADER_BYTES).arrayBuffer());
  const size = start && statedSize(start);
  const large = size && size.width * size.height > mostPixels;
  const scales = large && start[0] === 0xff && "userAgentData" in navigator;
  if (large && !(scales && size.width * size.height <= 5 * mostPixels)) return size;
  const decoding =
    large && isFile ? quartered(file, size) : isFile ? createImageBitmap(file) : file;
  const bitmap = await Promise.resolve(decoding).catch(() => null);
  if (!bitmap) return large ? size : cause(/** @type {Blob} */ (file));
  open.push(bitmap);
  /** @param {number} width @param {number} height */
  const drawn = (width, height) => {
    const context = new OffscreenCanvas(width, height).getContext("2d", {
      willReadFrequently: true,
    });
    if (!context) throw new Error("the browser gives no canvas");
    // Plain interpolation is much quicker, and down to a quarter it still averages four pixels.
    context.imageSmoothingQuality = width * 4 >= bitmap.width ? "low" : "medium";
    context.fillStyle = "grey";
    context.fillRect(0, 0, width, height);
    context.drawImage(bitmap, 0, 0, width, height);
    return context;
  };
  return {
    width: bitmap.width,
    height: bitmap.height,
    /** @param {number} width @param {number} height */
    picture(width, height) {
      const context = drawn(width, height);
      const image = context.getImageData(0, 0, width, height);
      context.canvas.width = 0; // frees its memory now
      const picture = new Picture(image);
      open.push(picture);
      return picture;
    },
    /** @param {number} width @param {number} height @param {number} percent */
    async jpeg(width, height, percent) {
      const { canvas } = drawn(width, height);
      const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: percent / 100 });
      canvas.width = 0;
      return jpeg.arrayBuffer();
    },
  };
}

const LARGE_JPEG = 200_000;

export async function loadCodec() {
  const names = ["mozjpeg_dec.js", "mozjpeg_enc.js", "meta.js"];
  const [decoding, encoding, { defaultOptions }] = await Promise.all(names.map(moduleOf));
  library = await moduleOf("image-meta.mjs");
  let [decoder, encoder] = await Promise.all([decoding.default(), encoding.default()]);
  let spent = false;
  return {
    size: statedSize,
    /** @param {Uint8Array} jpeg */
    decode(jpeg) {
      spent ||= jpeg.length > LARGE_JPEG;
      try {
        return new Picture(decoder.decode(jpeg, false));
      } catch {
        spent = true;
        return undefined;
      }
    },
    /** @param {Uint8Array} rgba @param {number} width @param {number} height @param {number} quality */
    encode(rgba, width, height, quality) {
      const plain = {
        baseline: true,
        progressive: false,
        auto_subsample: false,
        chroma_subsample: 1,
      };
      return encoder.encode(rgba, width, height, { ...defaultOptions, ...plain, quality });
    },
    /** A decoder never gives its memory back, and does not outlive an error. */
    async renew() {
      if (spent) [decoder, spent] = [await decoding.default(), false];
    },
  };
}
