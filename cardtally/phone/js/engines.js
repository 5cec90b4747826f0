// The app's two engines. The keeper answers taps, and the reader runs the networks, so a long
// reading holds up nothing, and typed scores work where the networks cannot start.

import { toast } from "../../web/js/dom.js";
import { causeText, t } from "../../web/js/i18n.js";
import { showStatus } from "../../web/js/notices.js";
import { Link } from "./link.js";

const RETRY_MILLISECONDS = 15_000;

/** It fires `available` when it has first started, and again when it has after a failed start. */
class Engine extends EventTarget {
  #available = false;
  progress = 0;

  /** @param {"keeper" | "reader"} name */
  constructor(name) {
    super();
    /** It has started or has failed to, so its files are no longer being fetched. */
    this.settled = new Promise((resolve) => this.addEventListener("settled", resolve));
    this.link = new Link(name, {
      progressed: (share) => {
        this.progress = share;
        show();
      },
      settled: () => this.#settle(),
      stopped(refusal) {
        console.error(refusal.message);
        toast(causeText(refusal));
      },
    });
  }

  get ready() {
    return this.progress === 1;
  }

  #settle() {
    const { failure } = this.link;
    if (failure) {
      console.error(failure.message);
      setTimeout(retry, RETRY_MILLISECONDS);
    }
    show();
    this.dispatchEvent(new Event("settled"));
    if (!failure && !this.#available) this.dispatchEvent(new Event("available"));
    this.#available = !failure;
  }
}

export const [keeper, reader] = [new Engine("keeper"), new Engine("reader")];

function retry() {
  for (const { link } of [keeper, reader]) if (link.failure) link.retry();
}

function show() {
  if (keeper.link.failure || reader.link.failure) showStatus(t("note.no_engine"), { retry });
  else if (keeper.ready) showStatus("");
  else showStatus(t("engine.starting"), { done: keeper.progress });
}

addEventListener("online", retry);
