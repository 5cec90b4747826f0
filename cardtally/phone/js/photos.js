// Photo files. The browser decodes what people bring; MozJPEG, which needs no waiting, codes the
// examples of taught decks.

import { moduleOf } from "./assets.js";
import { Picture } from "./pictures.js";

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

/** Upright, as its EXIF data says. @param {Blob} file */
export async function decode(file) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return cause(file);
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
  let [decoder, encoder] = await Promise.all([decoding.default(), encoding.default()]);
  let spent = false;
  return {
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
