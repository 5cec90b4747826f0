// Reads the QR code in each picture that it is sent. Safari has no BarcodeDetector, and the page's
// own thread may not run WebAssembly.

const engineFile = (/** @type {string} */ name) =>
  new URL(`../../engine/${name}`, location.href).href;

Reflect.get(self, "importScripts")(engineFile("zxing_reader.js"));
/** @type {typeof import("zxing-wasm/reader")} */
const zxing = Reflect.get(self, "ZXingWASM");
// Without `locateFile` it would fetch its WebAssembly from another host.
zxing.prepareZXingModule({ overrides: { locateFile: engineFile } });

/** @param {MessageEvent<ImageData>} event */
self.onmessage = ({ data }) =>
  zxing.readBarcodes(data, { formats: ["QRCode"], maxNumberOfSymbols: 1 }).then(
    ([code]) => postMessage({ text: code?.text }),
    () => postMessage({ failed: true }),
  );
