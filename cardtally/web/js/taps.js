// A second tap never lands on what the first one opened: if something else comes to lie under the
// finger just after a tap, the page takes no taps for a moment.

const SECOND_TAP_MILLISECONDS = 520;
const SAME_PLACE_PIXELS = 48;
const CONTROLS = "a, button, input, label, select, summary, g, dialog";
const { classList } = document.documentElement;

/** The same for a control that was merely updated. @param {Element | null} element */
function identity(element) {
  if (element?.closest("[data-steady]")) return "steady"; // a keypad, whose keys stay in place
  const control = element?.closest(CONTROLS);
  const scene = [location.hash, element?.closest("dialog")?.getAttribute("aria-label")];
  const name = control?.getAttribute("aria-label") ?? control?.textContent;
  return JSON.stringify([...scene, control?.tagName, name]);
}

let release = () => {};
let pressedTooSoon = false;
let last = { x: 0, y: 0 };

/** @param {MouseEvent} tap */
function guard({ clientX, clientY }) {
  release();
  last = { x: clientX, y: clientY };
  const underFinger = () => identity(document.elementFromPoint(clientX, clientY));
  const tapped = underFinger();
  const observer = new MutationObserver(() => {
    if (underFinger() !== tapped) classList.add("settling");
  });
  observer.observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
  const timer = setTimeout(() => release(), SECOND_TAP_MILLISECONDS);
  release = () => {
    observer.disconnect();
    clearTimeout(timer);
    classList.remove("settling");
  };
}

window.addEventListener("pointerdown", ({ clientX, clientY }) => {
  pressedTooSoon = classList.contains("settling");
  // A press that has begun elsewhere is no second tap, whatever changes before it ends.
  const elsewhere = Math.hypot(clientX - last.x, clientY - last.y) > SAME_PLACE_PIXELS;
  if (elsewhere && !pressedTooSoon) release();
});
window.addEventListener(
  "click",
  (event) => {
    const byFinger = event.isTrusted && event.detail > 0;
    if (byFinger && (pressedTooSoon || classList.contains("settling"))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (byFinger) guard(event);
  },
  { capture: true },
);
