// The only ways in which data reaches a page. None of them reads it as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** Leaves an unchanged text alone, so that it stays selected and is not announced again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Sets texts by the IDs of their elements. */
export function setTexts(texts) {
  for (const [id, text] of Object.entries(texts)) setText(byId(id), text);
}

export function fill(bar, share) {
  bar.style.setProperty("--share", Math.min(Math.max(share || 0, 0), 1));
  return bar;
}

export function meter(className, label, share, figure) {
  const bar = fill(element("div", "bar"), share);
  return element("div", className, element("span", "", label), bar, element("b", "", figure));
}

/** A button that is off keeps the focus, which a disabled one would drop. */
export function setUsable(button, isUsable) {
  button.ariaDisabled = String(!isUsable);
}

export const isUsable = (button) => button.ariaDisabled !== "true";

const shown = new WeakMap();

/** Makes one child for each item, unless these are the items that it already shows. */
export function setList(node, items, makeChild) {
  const signature = JSON.stringify(items);
  if (shown.get(node) === signature) return;
  shown.set(node, signature);
  node.replaceChildren(...items.map(makeChild));
}
