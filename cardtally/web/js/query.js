// Addresses of routes.

/** A list repeats its name, and what is missing is left out. @param {string} path @param {object} query */
export function withQuery(path, query) {
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(query))
    for (const value of [values ?? []].flat()) search.append(name, String(value));
  return `${path}?${search}`;
}
