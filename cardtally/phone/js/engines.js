// The app's two engines. The keeper answers taps, and the reader runs the networks, so a long
// reading holds up nothing, and typed scores work where the networks cannot start.

/** @import { News } from "./link.js" */

import { t } from "../../web/js/i18n.js";
import { showStatus } from "../../web/js/notices.js";
import { Link } from "./link.js";

const RESTART_MILLISECONDS = 15_000;

class Engine extends EventTarget {
  /** @type {Link | undefined} */
  #link;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  ready = false;
  progress = 0;

  /** @param {"keeper" | "reader"} name */
  constructor(name) {
    super();
    this.name = name;
    /** It has started or has failed to, so its files are no longer being fetched. */
    this.settled = new Promise((resolve) => this.addEventListener("settled", resolve));
  }

  get failed() {
    return Boolean(this.#link?.failure);
  }

  /** Asking for it starts the engine. */
  get link() {
    return this.#link ?? this.restart();
  }

  restart() {
    clearTimeout(this.#timer);
    this.#link?.stop("it was started anew");
    this.#link = new Link(this.name, (news) => this.#hear(news));
    [this.ready, this.progress] = [false, 0];
    show();
    return this.#link;
  }

  /** @param {News} news */
  #hear({ progress, ready, failed }) {
    [this.ready, this.progress] = [Boolean(ready), progress ?? this.progress];
    if (failed) {
      console.error(failed);
      this.#timer = setTimeout(() => this.restart(), RESTART_MILLISECONDS);
    }
    show();
    if (ready || failed) this.dispatchEvent(new Event("settled"));
  }
}

export const [keeper, reader] = [new Engine("keeper"), new Engine("reader")];

function retry() {
  for (const engine of [keeper, reader]) if (engine.failed) engine.restart();
}

function show() {
  if (keeper.failed || reader.failed) showStatus(t("note.no_engine"), { retry });
  else if (keeper.ready) showStatus("");
  else showStatus(t("engine.starting"), { done: keeper.progress });
}

addEventListener("online", retry);
