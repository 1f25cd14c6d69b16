// Shows types and members by name.
import { el } from '../dom.js';
import { addressOf } from '../route.js';

export const icon = ({ kind }) => el(`span.icon.kind-${kind}`, { title: kind, 'aria-hidden': true }, kind[0].toUpperCase());

export function label(node) {
  return [icon(node), el('span.name', {}, node.name, node.detail && el('span.faint', {}, node.detail))];
}

/** Returns a row of a list, which also says where the node is. */
export function entry(node, withOwner = true) {
  return el('a.entry', { href: addressOf(node) }, label(node), withOwner && el('span.owner', {}, node.owner ?? node.assembly));
}

export function findingBox({ level, message, code }) {
  return el(`div.finding.level-${level}`, {}, el('b', {}, level), message, code && el('span.faint', {}, ` ${code}`));
}
