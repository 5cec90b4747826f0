// What stands between a taught deck and readings that need no review.

/** @import { Deck } from "../shapes.js" */

import { smallCards } from "../cards.js";
import { checkbox } from "../controls.js";
import { h } from "../dom.js";
import { useLayoutEffect, useState } from "../hooks.js";
import { t } from "../i18n.js";
import { refresh } from "../sync/answers.js";
import { request } from "../transport.js";

/** @param {string} id @param {(done: number) => void} show @param {AbortSignal} signal */
async function fit(id, show, signal) {
  let done = 0;
  while (done < 1) {
    if (signal.aborted) return;
    ({ done } = await request("POST", `/decks/${id}/fit`));
    if (done < 1) show(done);
  }
}

/**
 * A progress bar while the deck is fitted. What is left when it goes is done by the first reading.
 * @param {{id: string, fitted: () => unknown}} props
 */
export function Fitting({ id, fitted }) {
  const [done, setDone] = useState(0);
  useLayoutEffect(() => {
    const leaving = new AbortController();
    fit(id, setDone, leaving.signal).finally(() => {
      if (leaving.signal.aborted) return;
      setDone(1);
      fitted();
    });
    return () => leaving.abort();
  }, [id]);
  const text = t("teach.fitting");
  const bar = h("progress", { value: done, "aria-label": text, style: { width: "100%" } });
  return done < 1 && h("div", null, h("p.soft", null, text), bar);
}

/** The cards that it lacks, and its owner's word that there are none. @param {Deck} deck */
export function wholeness(deck) {
  if (deck.whole && !deck.called_whole) return null;
  /** @param {boolean} whole */
  const change = (whole) =>
    request("PATCH", `/decks/${deck.id}`, { called_whole: whole }).then(refresh);
  return [
    deck.missing.length > 0 && [
      h("h3", null, t("teach.missing")),
      smallCards(deck.missing, deck.deck),
    ],
    checkbox(t("teach.no_others"), deck.called_whole, change),
    !deck.whole && h("p.soft", null, t("teach.asks")),
  ];
}
