// Explains the instruction under the pointer or the keyboard's cursor.
import { byId, el, setChildren } from './dom.js';

const stacksOf = new WeakMap();
let instructions = new Map();

export function startTips(table) {
  instructions = new Map(Object.entries(table));
  addEventListener('mouseover', ({ target }) => (target.matches('.instruction') ? showTip(target) : hideTip()));
  addEventListener('wheel', hideTip, { passive: true });
  addEventListener('focusout', hideTip);
}

export const meaningOf = (name) => instructions.get(name)?.meaning;

/** Has the tips of a line show the types on the stack before and after it. */
export const attachStacks = (line, stacks) => stacksOf.set(line, stacks);

export function showTip(word) {
  const instruction = instructions.get(word.textContent);
  if (!instruction) return;
  const stacks = stacksOf.get(word.closest('.line'));
  const tip = setChildren(byId('tip'),
    el('p', {}, el('b', {}, word.textContent), instruction.meaning),
    stacks && el('dl', {}, stackRow('before', stacks.before), !stacks.broken && stackRow('after', stacks.after)),
    instruction.throws?.length > 0 && el('p.throws', {}, `May throw ${instruction.throws.join(', ')}.`));
  tip.hidden = false;

  const gap = 6;
  const box = word.getBoundingClientRect();
  const fitsBelow = box.bottom + gap + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(gap, Math.min(box.left, innerWidth - tip.offsetWidth - gap))}px`;
  tip.style.top = `${fitsBelow ? box.bottom + gap : box.top - gap - tip.offsetHeight}px`;
}

export function hideTip() {
  byId('tip').hidden = true;
}

function stackRow(title, types) {
  const chips = types.map((type) => el(`span.chip.${hueOf(type)}`, {}, type));
  return [el('dt', {}, title), el('dd', {}, chips.length ? chips : el('span.faint', {}, 'empty'))];
}

/** Returns the class that colours a value of some type. */
export function hueOf(type) {
  if (/[&*]$/.test(type)) return 'hue-pointer';
  if (/^(native )?(unsigned |u)?int\d*$|^(bool|char)$/.test(type)) return 'hue-integer';
  return /^(F|float\d*)$/.test(type) ? 'hue-float' : 'hue-object';
}
