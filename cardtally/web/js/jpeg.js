// A canvas as a JPEG.

/** @param {HTMLCanvasElement} canvas @param {number} quality @returns {Promise<Blob>} */
export const jpegOf = (canvas, quality) =>
  new Promise((resolve) =>
    canvas.toBlob((jpeg) => resolve(jpeg ?? new Blob()), "image/jpeg", quality),
  );
