// The networks, run by onnxruntime-web.
//
// Its public `run` is asynchronous, and WebKit cannot suspend Python to wait for it. So this calls
// the WebAssembly module itself (lib/wasm/wasm-types.ts in the package), whose version is pinned.

import { bytesOf, moduleOf } from "./assets.js";

const FOR_EVERY_PHOTO = ["locator", "reader", "judge"];
const NAMES = [...FOR_EVERY_PHOTO, "embedder"];
const [FLOAT, ON_THE_CPU, AS_BUILT, WARNINGS] = [1, 1, 0, 2];

/** Resolves to what gives a network by its name. */
export async function loadNetworks() {
  const [ort, ...models] = await Promise.all([
    moduleOf("ort-wasm-simd-threaded.mjs").then((module) => module.default({ numThreads: 1 })),
    ...NAMES.map((name) => bytesOf(`${name}.ort`)),
  ]);
  ort._OrtInit(1, WARNINGS);
  const running = ort._OrtCreateRunOptions(WARNINGS, 0, false, 0);
  const [inputName, outputName] = ["input", "output"].map((name) => {
    const address = ort._malloc(name.length + 1);
    ort.stringToUTF8(name, address, name.length + 1);
    return address;
  });
  const scratch = ort._malloc(64);
  /** Views go stale when the memory grows. @param {number} address @param {number} count */
  const words = (address, count) => new Uint32Array(ort.HEAPU8.buffer, address, count);
  let [input, inputBytes, output] = [0, 0, 0];

  /** @param {Uint8Array<ArrayBuffer>} model */
  function open(model) {
    const address = ort._malloc(model.length);
    ort.HEAPU8.set(model, address);
    const options = ort._OrtCreateSessionOptions(
      AS_BUILT,
      false,
      false,
      0,
      false,
      0,
      0,
      WARNINGS,
      0,
      0,
    );
    const session = ort._OrtCreateSession(address, model.length, options);
    ort._free(address);
    model.buffer.transfer?.(0); // frees it now
    if (!session) throw new Error("a model could not be opened");
    return session;
  }

  /** Where to write the next input. @param {number} count */
  function room(count) {
    ort._free(input);
    if (output) ort._OrtReleaseTensor(output);
    [inputBytes, output] = [4 * count, 0];
    input = ort._malloc(inputBytes);
    return new Float32Array(ort.HEAPU8.buffer, input, count);
  }

  /** The values hold until the next input. @param {number} session @param {number[]} inputShape */
  function run(session, inputShape) {
    words(scratch, inputShape.length).set(inputShape);
    const tensor = ort._OrtCreateTensor(
      FLOAT,
      input,
      inputBytes,
      scratch,
      inputShape.length,
      ON_THE_CPU,
    );
    words(scratch, 4).set([inputName, tensor, outputName, 0]);
    const failure = ort._OrtRun(
      session,
      scratch,
      scratch + 4,
      1,
      scratch + 8,
      1,
      scratch + 12,
      running,
    );
    ort._OrtReleaseTensor(tensor);
    if (failure !== 0) throw new Error(`a network failed (${failure})`);
    output = words(scratch, 4)[3];
    ort._OrtGetTensorData(output, scratch, scratch + 4, scratch + 8, scratch + 12);
    const [, data, sides, rank] = words(scratch, 4);
    const shape = [...words(sides, rank)];
    ort._OrtFree(sides);
    const count = shape.reduce((product, side) => product * side, 1);
    return { shape, values: new Float32Array(ort.HEAPU8.buffer, data, count) };
  }

  /** @type {Record<string, number>} */
  const sessions = {};
  /** @param {string} name */
  function sessionOf(name) {
    sessions[name] ??= open(models[NAMES.indexOf(name)]);
    return sessions[name];
  }

  for (const name of FOR_EVERY_PHOTO) sessionOf(name);
  return (/** @type {string} */ name) => ({
    input: room,
    run: (/** @type {number[]} */ shape) => run(sessionOf(name), shape),
  });
}
