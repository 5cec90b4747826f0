// Run bundle.py inside Pyodide, whose bytecode differs from that of the Python that builds the site,
// and save the memory of a Python that has imported cardtally. js/python.js starts from that.
// Usage: node bundle.js SOURCES ENGINE. SOURCES holds zip files, and ENGINE has Pyodide's files.

import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { loadPyodide } from "pyodide";
import { countFunctions, LIBRARIES, loadWithLibraries, PACKAGES } from "./js/python.js";

const [sources, engine] = process.argv.slice(2);
// Without the columns of its tracebacks, the bytecode is smaller.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
// The snapshot must not count on what only some browsers have.
for (const name of ["Suspending", "Suspender"]) Reflect.deleteProperty(WebAssembly, name);

const builder = await loadPyodide({ env });
builder.mountNodeFS("/sources", sources);
builder.mountNodeFS("/engine", engine);
builder.runPython(readFileSync(new URL("bundle.py", import.meta.url), "utf8"));
builder.globals.get("compile_all")();
for (const [path, name] of LIBRARIES)
  builder.globals.get("take_out")(path.slice(PACKAGES.length + 1), name);

/** @type {any} */
let emscripten;
let functions = 0;
const python = await loadWithLibraries(`${engine}/`, { env, _makeSnapshot: true }, {}, (module) => {
  emscripten = module;
  functions = countFunctions(module);
});
// Unpacking them here would leave megabytes of rubbish in the memory.
python.mountNodeFS(PACKAGES, `${sources}/unpacked`);
const imported = python.runPython(`
import gc, json, random, sys, zipimport
import cardtally.phone.worker
import numpy.ma  # numpy imports it on first use

sys.path_importer_cache.clear()  # the files are about to change
zipimport._zip_directory_cache.clear()
gc.collect()
gc.freeze()  # no later collection needs to look at all this
json.dumps([getattr(module, "__file__", None) or "" for module in sys.modules.values()])
`);
const whole = python.makeMemorySnapshot();
const headerLength = whole.length - emscripten.HEAPU8.length;
const memory = whole.subarray(headerLength);
// Between these two lies the stack, which is empty.
const parts = [
  { file: "snapshot-statics.bin", start: 0, end: emscripten._emscripten_stack_get_end() },
  {
    file: "snapshot-heap.bin",
    start: emscripten._emscripten_stack_get_base(),
    end: emscripten._sbrk(0),
  },
];
for (const { file, start, end } of parts)
  writeFileSync(`${engine}/${file}`, gzipSync(memory.subarray(start, end)));
const header = [...whole.subarray(0, headerLength)];
const symbols = Object.entries(emscripten.GOT).map(([name, { value }]) => [name, value]);
const addresses = Object.fromEntries(symbols);
const snapshot = { header, addresses, functions, size: memory.length, parts };
writeFileSync(`${engine}/snapshot.json`, JSON.stringify(snapshot));
builder.globals.get("pack_the_rest")(imported);
