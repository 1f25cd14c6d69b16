// Builds elements. A string always becomes text, never markup.

/** Returns an element from "tag.class.class", attributes and children. What is null or false is left out. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split('.');
  return fill(document.createElement(tag), { class: classes.join(' ') || null, ...attributes }, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (isPresent(value)) element.setAttribute(name, value);
  }
  return setChildren(element, children);
}

/** Replaces an element's children. They may be in nested arrays of any length. */
export function setChildren(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (isPresent(child)) fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;

export const byId = (id) => document.getElementById(id);

export const note = (text) => el('p.note', {}, text);

export const hex = (offset) => offset.toString(16).padStart(4, '0');

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
