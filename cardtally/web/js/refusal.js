// What either transport throws.

/** @import { Note } from "./shapes.js" */

export class Refusal extends Error {
  /**
   * @param {number} status As in HTTP; 0 means that nothing answered.
   * @param {{error: string, note?: Note}} cause
   */
  constructor(status, { error, note }) {
    super(error);
    this.status = status;
    this.note = note;
  }

  /** @param {number} status @param {string} code Of a note that has no values. */
  static of(status, code, error = code) {
    return new Refusal(status, { error, note: { code, values: {}, round: null, player: null } });
  }
}

/** Whether the same request may work a moment later. @param {unknown} error */
export const passing = (error) => error instanceof Refusal && [0, 408, 429].includes(error.status);

/** @param {number} milliseconds @returns {Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
