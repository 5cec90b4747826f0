// The screen that each address names.

/** @import { Children } from "./shapes.js" */

import { openCheck } from "./home/check.js";
import { openCount } from "./home/count.js";
import { openHome } from "./home/home.js";
import { openMore } from "./home/more.js";
import { openHand } from "./round/hand-screen.js";
import { openRound } from "./round/round.js";
import { openSettings } from "./setup/settings.js";
import { openSetup } from "./setup/setup.js";
import { openPaste } from "./sharing/paste.js";
import { openBlank } from "./sheet/blank.js";
import { openCallers } from "./sheet/callers.js";
import { openReceived, openShared } from "./sheet/shared.js";
import { openSheet } from "./sheet/sheet.js";
import { openStandings } from "./sheet/standings.js";
import { openDecks } from "./teaching/decks.js";
import { openTeaching } from "./teaching/teaching.js";

/**
 * Each function is given the pattern's groups. It loads what its screen needs, and gives the screen.
 * @type {[RegExp, (...groups: string[]) => Children | Promise<Children>][]}
 */
const ROUTES = [
  [/^\/new(\/counted)?$/, openSetup],
  [/^\/count$/, openCount],
  [/^\/more$/, openMore],
  [/^\/check$/, openCheck],
  [/^(?:\/|%2F)shared(?:\/|%2F)(.*)$/i, openShared], // some apps escape the slashes
  [/^\/open$/, openPaste],
  [/^\/received$/, openReceived],
  [/^\/standings$/, openStandings],
  [/^\/decks$/, openDecks],
  [/^\/teach(?:\/(\w+))?$/, openTeaching],
  [/^\/game\/([\w-]+)$/, openSheet],
  [/^\/game\/([\w-]+)\/blank$/, openBlank],
  [/^\/game\/([\w-]+)\/callers$/, openCallers],
  [/^\/game\/([\w-]+)\/settings$/, openSettings],
  [/^\/game\/([\w-]+)\/round\/([\w-]+)$/, openRound],
  [/^\/game\/([\w-]+)\/round\/([\w-]+)\/hand\/(\d+)(\/cards)?$/, openHand],
];

/** @param {string} path */
export function openScreen(path) {
  for (const [pattern, open] of ROUTES) {
    const match = path.match(pattern);
    if (match) return open(...match.slice(1));
  }
  return openHome();
}
