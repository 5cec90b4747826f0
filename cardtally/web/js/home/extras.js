// What the phone app adds to the page's screens.

/** @type {Record<"home" | "risk" | "backup", () => unknown>} */
export const extras = { home: () => null, risk: () => null, backup: () => null };
