// CIL beside its machine code.
import { about } from '../api.js';
import { count, el, hex, note } from '../dom.js';
import { briefLine } from './cil.js';

export async function nativeView({ node, lines }, _place, put) {
  const { method, size, groups } = await about('native', node);
  const lineAt = new Map(lines.map((line) => [line.offset, line]));
  const rows = groups.map(({ cil, inlined, code }) => el('div.pair', {},
    el('div', {},
      cil?.map(({ offset, text }) => briefLine(node, lineAt.get(offset) ?? { spans: [{ text }] })),
      inlined && el('div.line.comment', { title: inlined }, `  // inlined: ${inlined}`)),
    el('div', {}, code.map(machineLine))));
  put(note(`${count(size, 'byte')} of optimised x86-64 for ${method}, compiled with no profile.`), el('div.code.native', { tabindex: 0 }, rows));
}

function machineLine({ offset, text }) {
  const [, mnemonic, operands] = text.match(/^(\S+) ?(.*)$/s);
  const pieces = operands.split(/(-?\b0x[0-9a-f]+\b)/).map((piece, i) => (i % 2 ? el('span.number', {}, piece) : piece));
  return el('div.line', {}, el('span.offset', {}, hex(offset)), '  ', el('span.mnemonic', {}, mnemonic.padEnd(7)), ' ', pieces);
}
