// Pyodide only logs a download that was cut off, and then waits for ever. So each one is watched.

const STALLED_MILLISECONDS = 45_000;

/** @param {(error: unknown) => void} fail */
export function watchDownloads(fail) {
  const [fetchPlainly, instantiate] = [fetch, WebAssembly.instantiateStreaming];

  /** @param {Promise<Response>} fetching */
  async function watch(fetching) {
    const patience = () => setTimeout(() => fail("a download has stalled"), STALLED_MILLISECONDS);
    let timer = patience();
    const response = await fetching;
    const body = response.clone().body?.getReader();
    if (!response.ok) throw new Error(`${response.url} could not be loaded`);
    while (body && !(await body.read()).done) {
      clearTimeout(timer);
      timer = patience();
    }
    clearTimeout(timer);
  }

  self.fetch = (...given) => {
    const fetching = fetchPlainly(...given);
    watch(fetching).catch(fail);
    return fetching;
  };
  WebAssembly.instantiateStreaming = (...given) => {
    const compiling = instantiate(...given);
    compiling.catch(fail);
    return compiling;
  };
}
