// The files that the build puts in the site's engine/ folder.

export const ENGINE = new URL("../../engine/", import.meta.url).href;

/** @param {string} name */
export async function asset(name) {
  const response = await fetch(ENGINE + name);
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status})`);
  return response;
}

/** @param {string} name */
export const bytesOf = async (name) => new Uint8Array(await (await asset(name)).arrayBuffer());

/** @param {string} name */
export const moduleOf = (name) => import(ENGINE + name);
