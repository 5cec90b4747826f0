// The browser's storage, in memory.

const stores = {};

export function recordsIn(name) {
  stores[name] ??= new Map();
  const records = stores[name];
  return {
    all: async () => structuredClone([...records.values()]),
    put: async (record) => Boolean(records.set(record.id, structuredClone(record))),
    remove: async (id) => records.delete(id),
  };
}
