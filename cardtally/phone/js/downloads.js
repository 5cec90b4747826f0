// Pyodide only logs a download that was cut off, and then waits for ever. So each one is watched.

/** @param {() => void} arrived Some bytes have. @param {(error: unknown) => void} fail */
export function watchDownloads(arrived, fail) {
  const [fetchPlainly, instantiate] = [fetch, WebAssembly.instantiateStreaming];

  /** @param {Response} response */
  async function watch(response) {
    if (!response.ok) throw new Error(`${response.url} could not be loaded`);
    if (response.headers.has("Kept-Offline")) return; // it cannot be cut off, and copying is slow
    const body = response.clone().body?.getReader();
    for (let piece = await body?.read(); piece?.value; piece = await body?.read()) {
      piece.value.buffer.transfer?.(0); // frees this copy now
      arrived();
    }
  }

  self.fetch = (...given) => {
    const fetching = fetchPlainly(...given);
    fetching.then(watch).catch(fail);
    return fetching;
  };
  WebAssembly.instantiateStreaming = (...given) => {
    const compiling = instantiate(...given);
    compiling.catch(fail);
    return compiling;
  };
}
