// An editor for ILAsm: a transparent text area over coloured lines. The server supplies the colours and the problems.
import { newest, post } from '../api.js';
import { byId, el, setChildren } from '../dom.js';

const area = byId('text');
const painted = byId('painted');
const startJob = newest();
let colours = new Map(); // by the text of a line, so that only the one being typed is plain for a moment
let timer = 0;

export const text = () => area.value;

export function startEditor(onChange) {
  area.addEventListener('input', () => {
    onChange();
    paint([]);
    clearTimeout(timer);
    timer = setTimeout(check, 120, startJob());
  });
  area.addEventListener('beforeinput', keepIndentation);
}

export function setText(value) {
  area.value = value;
  area.dispatchEvent(new Event('input'));
}

/** Marks the line that is running, counted from 1. With no such line it marks none. */
export function markLine(number) {
  painted.querySelector('.cursor')?.classList.remove('cursor');
  const line = painted.children[number - 1];
  line?.classList.add('cursor');
  line?.scrollIntoView({ block: 'nearest' });
}

async function check(isCurrent) {
  const lines = area.value.split('\n');
  const checked = await post('check', area.value).catch(({ message }) => ({ lines: [], problems: [{ level: 'error', message }] }));
  if (!isCurrent()) return;
  colours = new Map(checked.lines.map((spans, i) => [lines[i], spans]));
  const marked = [...painted.children].findIndex((line) => line.matches('.cursor'));
  paint(checked.problems);
  markLine(marked + 1);
  setChildren(byId('problems'), checked.problems.length ? checked.problems.map(problemRow) : el('p.fine', {}, 'Assembles and verifies.'));
}

function paint(problems) {
  const problemOn = new Map(problems.toReversed().map((problem) => [problem.line, problem]));
  setChildren(painted, area.value.split('\n').map((line, i) => {
    const spans = colours.get(line) ?? [{ text: line }];
    const problem = problemOn.get(i + 1);
    return el(problem ? `div.line.level-${problem.level}` : 'div.line', {},
      problem && squiggle(line, problem),
      spans.map((span) => el('span', { class: span.class }, span.text)));
  }));
}

/** Returns where a problem is in its line, in UTF-16 units. One with no column has the whole instruction. */
function rangeOf(line, { column, length }) {
  if (!column) return [line.length - line.trimStart().length, line.trimEnd().length];
  const units = (characters) => [...line].slice(0, characters).join('').length;
  return [units(column - 1), units(column - 1 + Math.max(length, 1))];
}

function squiggle(line, problem) {
  const [start, end] = rangeOf(line, problem);
  return el('span.squiggle', {}, line.slice(0, start), el('u', {}, line.slice(start, end)));
}

function problemRow(problem) {
  const { level, line, message, help } = problem;
  const row = el(`button.finding.level-${level}`, { type: 'button' },
    el('b', {}, line ? `${level}, line ${line}` : level), message, help && el('div.faint', {}, help));
  if (line) row.addEventListener('click', () => select(problem));
  return row;
}

function select(problem) {
  const lines = area.value.split('\n');
  const before = lines.slice(0, problem.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
  const [start, end] = rangeOf(lines[problem.line - 1] ?? '', problem);
  area.focus({ preventScroll: true });
  area.setSelectionRange(before + start, before + end);
  painted.children[problem.line - 1]?.scrollIntoView({ block: 'nearest' });
}

function keepIndentation(event) {
  if (event.inputType !== 'insertLineBreak') return;
  const before = area.value.slice(0, area.selectionStart);
  const [indentation] = before.slice(before.lastIndexOf('\n') + 1).match(/^[ \t]*/);
  // No newer way of inserting text keeps the history for undo.
  if (document.execCommand('insertText', false, `\n${indentation}`)) event.preventDefault();
}
