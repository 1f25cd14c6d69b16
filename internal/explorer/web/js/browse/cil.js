// Coloured CIL with its links, stack and findings.
import { about } from '../api.js';
import { el, hex } from '../dom.js';
import { addressOf } from '../route.js';
import { attachStacks, hueOf, showTip } from '../tip.js';
import { entry, findingBox } from './nodes.js';

export async function cilView(item, place, put) {
  const { node, lines, findings } = item;
  const offsets = new Set(lines.map((line) => line.offset));
  const findingsAt = Map.groupBy(findings, ({ offset }) => (offsets.has(offset) ? offset : 'top'));
  const code = el('div.code', { tabindex: 0, 'aria-label': 'CIL' }, lines.map((line) => {
    const row = codeLine(node, line);
    if (item.hasBody) row.prepend(stackGauge(line.stacks));
    return [row, findingsAt.get(line.offset)?.map(findingBox)];
  }));
  code.addEventListener('keydown', (event) => pressKey(code, event));

  const members = node.leaf || node.kind === 'assembly' ? [] : await about('children', node);
  const focused = document.activeElement.matches('.code');
  if (!put(findingsAt.get('top')?.map(findingBox), code, el('div.list', {}, members.map((member) => entry(member, false))))) return;
  if (focused) code.focus({ preventScroll: true });
  if (place) moveCursor(code, code.querySelector(`[data-label="${CSS.escape(place)}"]`), 'center');
}

/** Returns one line of a node's text. */
function codeLine(node, { spans, offset, stacks }) {
  const label = offset === undefined ? null : `IL_${hex(offset)}`;
  const row = el('div.line', { 'data-label': label }, spans.map((span, index) => {
    if (span.token) return el('a.reference', { href: addressOf({ ...node, token: span.token }), tabindex: -1 }, span.text);
    if (span.class !== 'label') return span.class ? el(`span.${span.class}`, {}, span.text) : span.text;
    const isOwn = label && index <= 1;
    return el(isOwn ? 'a.offset' : 'a.label', { href: addressOf(node, 'cil', span.text), tabindex: -1 }, span.text);
  }));
  attachStacks(row, stacks);
  return row;
}

/** Like codeLine, for where there is little room: types lose their qualifiers, and the whole text is a tooltip. */
export function briefLine(node, line) {
  if (line.offset === undefined) return codeLine(node, line);
  const isQualifier = (span) => span?.class === 'keyword' && /^(class|valuetype|instance)$/.test(span.text);
  const spans = line.spans.map((span, i) => {
    let { text } = span;
    if (isQualifier(span)) text = '';
    if (isQualifier(line.spans[i - 1])) text = text.trimStart();
    if (!span.class && isType(line.spans[i + 1])) text = text.replace(/\[[^\]]+\]$/, '');
    return { ...span, text: isType(span) ? text.replace(/^(\w+\.)+/, '') : text };
  });
  const row = codeLine(node, { ...line, spans });
  row.querySelectorAll('.reference').forEach((link) => { link.title = line.spans.map(({ text }) => text).join('').trim(); });
  return row;
}

const isType = (span) => /^0[12]/.test(span?.token ?? '');

/** Draws the stack after an instruction, as one mark for each value. */
function stackGauge(stacks) {
  const room = 7;
  const types = stacks?.after ?? [];
  return el('span.gauge', { title: types.join(', ') || null }, types.slice(-room).map((type) => el(`i.${hueOf(type)}`)));
}

function moveCursor(code, line, block) {
  if (!line) return;
  code.querySelector('.cursor')?.classList.remove('cursor');
  line.classList.add('cursor');
  line.scrollIntoView({ block });
}

function pressKey(code, event) {
  const stops = [...code.querySelectorAll('.line:has(a)')];
  const at = stops.indexOf(code.querySelector('.cursor'));
  const next = stops[{ ArrowDown: at + 1, ArrowUp: at - 1 }[event.key]];
  if (next) {
    event.preventDefault();
    moveCursor(code, next, 'nearest');
    const word = next.querySelector('.instruction');
    if (word) showTip(word);
  } else if (event.key === 'Enter' && stops[at]) {
    const links = [...stops[at].querySelectorAll('a:not(.offset)')];
    const isMember = (link) => /\/(04|06|0A|2B)\w{6}$/.test(link.hash);
    (links.find(isMember) ?? links[0])?.click();
  }
}
