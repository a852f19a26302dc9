// Small helpers for the document. Text only ever enters it as text nodes.

/** @param {string} id @returns {HTMLElement} */
export const byId = (id) => document.getElementById(id);

/** @param {string} tag @param {object} properties @param {...(Node|string)} children @returns {HTMLElement} */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Shows a problem, or with no text takes it away. @param {string} [text] */
export function complain(text = "") {
  byId("problem").textContent = capitalised(text);
}

/** Wraps an event handler, so that its failure is shown. @param {(event: Event) => Promise<unknown>} handler */
export const reporting = (handler) => (event) => {
  complain();
  return handler(event).catch((error) => complain(error.message));
};

/** Replaces an element's children, and gives the focus back to the one with the same id. */
export function refill(/** @type {HTMLElement} */ parent, /** @type {Node[]} */ children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.id;
  parent.replaceChildren(...children);
  if (focused) byId(focused)?.focus();
}

/** Shows a slider's value to the eye and to a screen reader. @param {HTMLInputElement} slider @param {string} text */
export function labelSlider(slider, text) {
  slider.nextElementSibling.textContent = slider.ariaValueText = text;
}
