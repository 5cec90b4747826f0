// Tells a browser that is too old so, in syntax that it understands. Pyodide sets the limit.

(() => {
  const inApp = document.documentElement.dataset.edition;
  const needed = ["HTMLDialogElement"].concat(inApp ? ["OffscreenCanvas", "WebAssembly"] : []);
  if ("toSorted" in [] && needed.every((name) => name in window)) return;
  const notice = document.createElement("p");
  notice.className = "doubt";
  notice.setAttribute("role", "alert");
  notice.textContent = "cardtally needs Safari 16.4, Chrome 112, Firefox 115 or newer.";
  document.body.prepend(notice);
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  fetch(new URL(`locales/${navigator.language.slice(0, 2)}.json`, script.src))
    .then((response) => response.json())
    .then((words) => notice.replaceChildren(words.old_browser))
    .catch(() => {}); // English stays
})();
