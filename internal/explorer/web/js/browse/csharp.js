// Decompiled C#. That of a method stands beside its CIL.
import { about } from '../api.js';
import { el } from '../dom.js';
import { briefLine } from './cil.js';

const keywords = `abstract as async await base bool break byte case catch char checked class const continue decimal default
  delegate do double else enum event explicit extern false finally fixed float for foreach get goto if implicit in init int
  interface internal is lock long namespace new nint nuint null object operator out override params private protected public
  readonly record ref return sbyte sealed set short sizeof stackalloc static string struct switch this throw true try typeof
  uint ulong unchecked unsafe ushort using var virtual void volatile when where while yield`.split(/\s+/);

// Each group is named after the class that colours it.
const lexemes = new RegExp([
  String.raw`(?<comment>//.*|/\*[^]*?\*/)`,
  String.raw`(?<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
  String.raw`(?<number>\d[\w.]*)`,
  String.raw`(?<keyword>(?:${keywords.join('|')})\b)`,
  String.raw`(?<plain>@?\w+|\s+|[^])`,
].join('|'), 'g');

export async function csharpView({ node, lines, hasBody }, _place, put) {
  const text = await about('csharp', node);
  const pieces = [...text.matchAll(lexemes)].map(({ 0: piece, groups }) => {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    return kind === 'plain' ? piece : el(`span.${kind}`, {}, piece);
  });
  const line = el('div.line', {}, pieces);
  line.normalize();
  const source = el('div.code.csharp', { tabindex: 0, 'aria-label': 'C#' }, line);
  const cil = hasBody && el('div.code', { tabindex: 0, 'aria-label': 'CIL' }, lines.map((l) => briefLine(node, l)));
  put(cil ? el('div.beside', {}, el('div', {}, source), el('div', {}, cil)) : source);
}
