// A sum as it is typed: whole numbers, with plus and minus between them.

import { LARGEST } from "../setup/fields.js";

/** Null while it is blank, unfinished or too large. @param {string} typed */
export function resultOf(typed) {
  const plain = typed.replaceAll("−", "-").trim();
  if (!/^[-+]?\s*\d{1,6}(\s*[-+]\s*\d{1,6})*$/.test(plain)) return null;
  const terms = plain.replace(/\s/g, "").split(/(?=[-+])/);
  const result = terms.reduce((sum, term) => sum + Number(term), 0);
  return Math.abs(result) <= LARGEST ? result : null;
}

/** Whether it is more than one number. @param {string} typed */
export const hasSteps = (typed) => /\d\s*[-−+]/.test(typed);

/** A sign replaces one that was just typed. @param {string} typed @param {"+" | "−"} sign */
export function withSign(typed, sign) {
  const before = typed.replace(/[-−+]$/, "");
  return before === "" && sign === "+" ? "" : before + sign;
}
