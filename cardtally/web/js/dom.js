// Building elements. Text is only ever set as text, never parsed as markup.

const SVG_TAGS = new Set([
  "svg",
  "g",
  "path",
  "polygon",
  "polyline",
  "line",
  "rect",
  "circle",
  "text",
  "image",
]);

/** `h("a.button", {href}, "text")`. An attribute named `on...` is a listener; false leaves one out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "class") classes.push(...value.filter(Boolean));
    else if (name === "pressed") element.setAttribute("aria-pressed", Boolean(value));
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

export const nodes = (children) =>
  [children].flat(Infinity).filter((child) => child || child === 0);

const ICONS = {
  back: "M15 5l-7 7 7 7",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM15.5 13a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0",
  cards: "M9 3h11v15H9zM5 7v14h11",
  close: "M6 6l12 12M18 6L6 18",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  gallery: "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15.5 9h.01",
  sheet: "M4 4h16v16H4zM4 10h16M4 15h16M10 4v16",
  sum: "M18 5H6l7 7-7 7h12",
  turn: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  settings: "M4 7h16M4 17h16M9 4v6M15 14v6",
  edit: "M4 20h4L19 9l-4-4L4 16z",
  torch: "M13 2L5 14h6l-1 8 8-12h-6z",
  share: "M12 15V3M8 7l4-4 4 4M6 11H4v10h16V11h-2",
  more: "M4 6h16M4 12h16M4 18h16",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

export const button = (classes, onclick, ...content) =>
  h(`button.button${classes}`, { type: "button", onclick }, content);

export const iconButton = (name, label, onclick, caption) =>
  h(
    "button.button.small",
    { type: "button", "aria-label": label, title: label, onclick },
    icon(name),
    caption,
  );

export const toggle = (pressed, onclick, ...content) =>
  h("button.button", { type: "button", pressed, onclick }, content);

export const checkbox = (label, checked, change) =>
  h(
    "label.row",
    null,
    h("span.grow", null, label),
    h("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }),
  );

/** `options` are pairs of a value and its text. */
export const select = (label, options, chosen, change) =>
  h(
    "label.row",
    null,
    h("span.grow", null, label),
    h(
      "select",
      { onchange: (event) => change(options[event.target.selectedIndex][0]) },
      options.map(([value, text]) => h("option", { selected: value === chosen }, text)),
    ),
  );

/** Ask for files. The input lives outside the view, so a redraw while the camera is open loses nothing. */
export function chooseFiles(attributes, chosen) {
  document.querySelector("#chooser")?.remove();
  const input = h("input", { id: "chooser", type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => input.files.length && chosen([...input.files]));
  document.body.append(input);
  input.click();
}

const CONTROLS = "a, button, input, select, summary";

/** Replace a view, and leave the keyboard's focus and the open sections where they were. */
export function redraw(root, children) {
  const name = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const controls = () => [...root.querySelectorAll(CONTROLS)];
  const focused = document.activeElement;
  const place = controls().indexOf(focused);
  const twin =
    place < 0
      ? -1
      : controls()
          .filter((other) => name(other) === name(focused))
          .indexOf(focused);
  const caret = place < 0 ? null : focused.selectionStart;
  const scrolled = [...root.querySelectorAll(".scroll")].map((box) => [
    box.scrollLeft,
    box.scrollTop,
  ]);
  const onTitle = focused?.tagName === "H1";
  const section = (summary) => summary.parentElement.dataset.name ?? name(summary);
  const open = [...root.querySelectorAll("details[open] > summary")].map(section);
  root.replaceChildren(...nodes(children));
  for (const summary of root.querySelectorAll("summary"))
    summary.parentElement.open ||= open.includes(section(summary));
  const again =
    place < 0
      ? null
      : (controls().filter((other) => name(other) === name(focused))[twin] ?? controls()[place]);
  (onTitle ? root.querySelector("h1") : again)?.focus({ preventScroll: true });
  if (caret != null && again?.type === "text") again.setSelectionRange(caret, caret);
  root.querySelectorAll(".scroll").forEach((box, at) => box.scrollTo(...(scrolled[at] ?? [0, 0])));
}

let toastTimer;

export function toast(text) {
  const element = document.querySelector("#toast");
  element.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), 5000);
}
