// Run bundle.py inside Pyodide, whose bytecode differs from that of the Python that builds the site.
// Usage: node bundle.js FOLDER, where FOLDER holds `sources` and `compiled`.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.mountNodeFS("/build", process.argv[2]);
python.runPython(readFileSync(new URL("bundle.py", import.meta.url), "utf8"));
python.runPython(`
for source in Path("/build/sources").iterdir():
    compile_archive(source, Path("/build/compiled") / source.name)
`);
