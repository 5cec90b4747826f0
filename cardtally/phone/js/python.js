// Python with numpy and cardtally. Starting it and importing them would take seconds, so the build
// does that once (bundle.js) and saves the memory, which each start then copies back.
//
// Pyodide's snapshots are not yet a public interface, so its version is pinned.

/** @import { PyodideAPI, PyodideConfig } from "pyodide" */

export const PACKAGES = "/lib/python3.14/site-packages";
/** numpy's compiled modules, each with its file in the engine's folder. */
export const LIBRARIES = new Map(
  ["_core/_multiarray_umath", "linalg/_umath_linalg"].map((name) => [
    `${PACKAGES}/numpy/${name}.cpython-314-wasm32-emscripten.so`,
    `numpy${name.split("/")[1]}.wasm`,
  ]),
);

/**
 * A function's address is its place in a table. Emscripten looks whether the function has a place
 * already, and browsers answer that differently. So the build makes it call this instead.
 * @param {any} module Emscripten's. @param {number | undefined} address The one that it had in the build.
 * @param {Function & {sig?: string}} code @returns {number}
 */
function placeFunction(module, address, code) {
  if (address === undefined) return module.addFunction(code, code.sig);
  /** @type {WebAssembly.Table} */
  const table = module.wasmTable;
  if (address >= table.length) table.grow(address + 1 - table.length);
  if (table.get(address)) return address;
  try {
    table.set(address, code);
  } catch {
    table.set(address, module.convertJsFunctionToWasm(code, code.sig)); // it is JavaScript
  }
  return address;
}

/**
 * The memory holds addresses of the libraries' code and data. Linking them before anything else
 * runs puts them at the same addresses in the build and on every phone.
 * @param {string} folder The engine's. @param {PyodideConfig} options
 * @param {Record<string, number>} addresses By the names of functions.
 * @param {(module: any) => Promise<void> | void} linked Is given Emscripten's module.
 * @returns {Promise<PyodideAPI>}
 */
export async function loadWithLibraries(folder, options, addresses, linked) {
  const { loadPyodide } = await import(`${folder}pyodide.mjs`);
  /** @param {any} settings */
  async function createPyodideModule(settings) {
    const { default: create } = await import(`${folder}pyodide.asm.mjs`);
    settings.dynamicLibraries = [...LIBRARIES.keys()];
    settings.locateFile = (/** @type {string} */ name) => folder + (LIBRARIES.get(name) ?? name);
    /** @param {string} name @param {Function} code */
    settings.placeFunction = (name, code) => placeFunction(settings, addresses[name], code);
    const module = await create(settings);
    await linked(module);
    return module;
  }
  return loadPyodide({ indexURL: folder, createPyodideModule, ...options });
}

/**
 * One word of the memory depends on the browser: the address of the function through which Python
 * calls C. It is 0 where wasm-gc is missing or avoided, as on iPhones.
 * @param {any} module Emscripten's. @returns {Int32Array} That word, until the memory grows.
 */
function trampoline(module) {
  const offset = module.HEAP32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4];
  return new Int32Array(module.HEAP32.buffer, module.__PyRuntime + offset, 1);
}

/** How many have an address in every browser. @param {any} module Emscripten's, just linked. */
export const countFunctions = (module) => module.wasmTable.length - (trampoline(module)[0] ? 1 : 0);

/**
 * Piece by piece, since a second copy of the memory would be the app's peak.
 * @param {Response} gzipped @param {Uint8Array} memory @param {number} start
 */
async function copyInto(gzipped, memory, start) {
  const reader = gzipped.body?.pipeThrough(new DecompressionStream("gzip")).getReader();
  for (let address = start; reader; ) {
    const { value: piece } = await reader.read();
    if (!piece) return;
    memory.set(piece, address);
    address += piece.length;
    piece.buffer.transfer?.(0); // frees it now
  }
}

/**
 * @typedef {object} Snapshot
 * @property {number[]} header Pyodide's own, without the memory that would follow it.
 * @property {Record<string, number>} addresses
 * @property {number} functions How many there were.
 * @property {number} size Of the memory.
 * @property {{file: string, start: number}[]} parts Of the memory, gzipped.
 */

/** @param {string} folder The engine's. @param {(name: string) => Promise<Response>} asset Gives a file in it. */
export async function startPython(folder, asset) {
  /** @type {Snapshot} */
  const { header, addresses, functions, size, parts } = await (await asset("snapshot.json")).json();
  const [packages, ...files] = ["packages.zip", ...parts.map(({ file }) => file)].map(asset);
  const options = { _loadSnapshot: Uint8Array.from(header) };
  const python = await loadWithLibraries(folder, options, addresses, async (module) => {
    if (countFunctions(module) !== functions) throw new Error("the snapshot does not fit here");
    const [own] = trampoline(module);
    module.growMemory(size);
    for (const [place, { start }] of parts.entries())
      await copyInto(await files[place], module.HEAPU8, start);
    trampoline(module)[0] = own;
  });
  python.unpackArchive(await (await packages).arrayBuffer(), "zip", { extractDir: PACKAGES });
  python.runPython("import random; random.seed()");
  return python;
}
