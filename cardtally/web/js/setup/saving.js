// Saving a form, which stays open if what it holds is refused.

import { toast } from "../dom.js";
import { causeText } from "../i18n.js";
import { pause } from "../refusal.js";
import { changesTo, drop } from "../sync/outbox.js";
import { prompt } from "../transport.js";

/**
 * Whether the form is done with. It is where no answer comes at once, since the change waits in
 * the outbox, and after a clash with another phone, which the sheet asks about.
 * @param {string} target @param {Promise<boolean>} taken
 */
export async function formSaved(target, taken) {
  toast(""); // what was wrong with the form before
  await Promise.race([taken, pause(prompt() ? 1500 : 50)]);
  const refusal = changesTo(target)[0]?.refusal;
  if (!refusal || refusal.note?.code === "game_changed") return true;
  drop(changesTo(target));
  toast(causeText({ message: refusal.error, note: refusal.note }));
  return false;
}
