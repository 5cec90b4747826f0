// Run Python code in the built engine. Usage: node run.js ENGINE CODE [MOUNT_POINT=FOLDER]...

import { readFileSync } from "node:fs";
import { startPython } from "../../cardtally/phone/js/python.js";

const [engine, code, ...mounts] = process.argv.slice(2);
try {
  const asset = async (name) => new Response(readFileSync(`${engine}/${name}`));
  const python = await startPython(`${engine}/`, asset);
  for (const mount of mounts) python.mountNodeFS(...mount.split(/=(.*)/s));
  python.runPython(code);
} catch (error) {
  console.error(error.message); // Node would print the line that threw, which is all of Pyodide
  process.exitCode = 1;
}
