// What the phone app adds to the page's screens.

/** @type {Record<"update" | "offline" | "risk" | "backup", () => import("../shapes.js").Children>} */
export const extras = {
  update: () => null,
  offline: () => null,
  risk: () => null,
  backup: () => null,
};
