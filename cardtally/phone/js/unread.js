// Hand the stored photos that wait to the reader, one by one.

import { toast } from "../../web/js/dom.js";
import { causeText } from "../../web/js/i18n.js";
import { passing, Refusal } from "../../web/js/refusal.js";
import { guarded } from "./crashes.js";
import { keeper, reader } from "./engines.js";

/** A reading that nobody wants any more is cut short after this long. */
const CANCEL_MILLISECONDS = 3000;
/** @type {string | undefined} */
let inHand;

/** @param {string} photo */
async function read(photo) {
  await reader.link.call("unread"); // a start that fails is not the photo's fault
  try {
    await guarded(photo, () => reader.link.call("read", photo));
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 500)) throw error;
    await keeper.link.call("read", photo, true);
  }
}

/** Call it after every change. @param {() => void} changed Called after each reading. */
export async function readWaiting(changed) {
  try {
    /** @type {string[]} */
    const waiting = await keeper.link.call("unread");
    const photo = inHand;
    if (photo && !waiting.includes(photo))
      setTimeout(() => inHand === photo && reader.link.cancel("read"), CANCEL_MILLISECONDS);
    if (photo || !waiting.length) return;
    inHand = waiting[0];
    await read(inHand).finally(() => {
      inHand = undefined;
    });
    changed();
    readWaiting(changed);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (!passing(error)) toast(causeText(error));
  }
}
