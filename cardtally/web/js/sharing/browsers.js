// Browsers in which a link or a file does not end up where people expect it.

/** Only a browser on an iPhone or iPad has this, and it is false outside the home screen's app. */
export const inSafari =
  Reflect.get(navigator, "standalone") === false && navigator.maxTouchPoints > 0;

/** Android marks the browser inside another app so. It drops downloads without a word. */
export const inAnotherApp = navigator.userAgent.includes("; wv)");
