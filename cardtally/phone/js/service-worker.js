// Serves one whole edition of the site, with or without a network. A new edition is fetched in the
// background, and takes over only once every tab is closed or somebody asks for it.

/** The build fills this in. @type {{edition: string, files: Record<string, string>}} */
const SITE = { edition: "", files: {} };
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const CACHE = `${scope} ${SITE.edition}`;

/** Only what is missing is fetched: not what an earlier try or edition has kept. */
async function keepAll() {
  const cache = await caches.open(CACHE);
  const kept = new Set((await cache.keys()).map(({ url }) => url));
  const keep = async (/** @type {[string, string]} */ [name, integrity]) => {
    const key = keyOf(name);
    if (kept.has(key)) return;
    const response =
      (await caches.match(key)) ?? (await fetch(name, { integrity, cache: "no-cache" }));
    if (!response.ok) throw new Error(`${name} is missing`);
    // A host may redirect index.html, and a redirected answer cannot serve a navigation.
    const copy = new Response(response.body, response);
    copy.headers.set("Kept-Offline", "yes"); // for downloads.js
    await cache.put(key, copy);
  };
  // One by one, since a file is held in memory while its digest is checked.
  for (const file of Object.entries(SITE.files)) await keep(file);
}

/** @param {string} name */
const keyOf = (name) => `${scope}${name}?${encodeURIComponent(SITE.files[name])}`;

async function activate() {
  for (const name of await caches.keys())
    if (name.startsWith(`${scope} `) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(keepAll()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => {
  if (event.data === "take over") worker.skipWaiting();
  if (event.data === "complete") {
    const failure = keepAll().catch((error) => String(error));
    event.waitUntil(failure.then((cause) => event.ports[0].postMessage(cause)));
  }
});
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const name = request.url.slice(scope.length).split(/[?#]/)[0] || "index.html";
  if (!request.url.startsWith(scope) || !Object.hasOwn(SITE.files, name)) return;
  const kept = caches.match(keyOf(name), { cacheName: CACHE });
  event.respondWith(kept.then((response) => response ?? fetch(request)));
});
