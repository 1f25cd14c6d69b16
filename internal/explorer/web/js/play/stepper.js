// Steps through a recorded run, and draws the stack.
import { byId, el, setChildren } from '../dom.js';
import { hueOf, meaningOf } from '../tip.js';
import { markLine } from './editor.js';

const position = byId('position');
let timeline = null;
let showOutput = null;

export function startStepper(outputSetter) {
  showOutput = outputSetter;
  position.addEventListener('input', () => move(0));
  byId('back').addEventListener('click', () => move(-1));
  byId('forward').addEventListener('click', () => move(1));
  addEventListener('keydown', (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && timeline && !byId('play').hidden && !event.altKey && !event.target.matches('textarea, input, select')) move(by);
  });
}

export function openStepper(recorded) {
  timeline = recorded;
  byId('stepper').hidden = false;
  position.max = timeline.moments.length - 1;
  position.value = 0;
  position.focus();
  move(0);
}

export function closeStepper() {
  timeline = null;
  byId('stepper').hidden = true;
  markLine(0);
}

function move(by) {
  position.valueAsNumber += by; // The control keeps it in range.
  const { event, frame, before, written } = timeline.moments[position.valueAsNumber];
  byId('counter').textContent = `${position.valueAsNumber + 1} / ${timeline.moments.length}`;
  markLine(frame.line);
  showOutput(timeline.output.slice(0, written));
  setChildren(byId('moment'),
    el(`div.event.event-${event.event}`, {}, describe(event)),
    drawStacks(before, frame.stack),
    el('div.state', {}, section('Variables', variableRows(frame, event)), section('Calls', callRows(frame))));
}

function describe({ event, method, instruction, unfinished, resumed, kind, value }) {
  const say = (title, text) => [el('code', {}, title), el('p', {}, text)];
  switch (event) {
    case 'call': return say(method, 'The method starts, with an empty stack of its own.');
    case 'throw': return say(`throws ${value?.type}`, value?.value);
    case 'handler': return say(kind, `The ${kind} block starts.`);
    case 'unwind': return say(method, 'The exception ends this method.');
    default: {
      const progress = (unfinished && 'Starting: ') || (resumed && 'Finished: ') || '';
      return say(instruction, progress + (meaningOf(instruction.split(' ')[0]) ?? ''));
    }
  }
}

/** Draws the stack before and after, and marks the values in which they differ. */
function drawStacks(before, after) {
  const isSame = (a, b) => a && b && a.type === b.type && a.value === b.value;
  let kept = 0;
  while (isSame(before[kept], after[kept])) kept++;
  const pile = (title, values, change) => el('div.pile', {},
    el('div.values', {}, values.map(({ type, value }, i) =>
      el(`div.value.${hueOf(type)}.${i < kept ? 'kept' : change}`, { title: value }, el('span', {}, value), el('small', {}, type)))),
    el('h2', {}, title));
  return el('div.piles', {}, pile('Stack before', before, 'popped'), el('span.faint', {}, '→'), pile('Stack after', after, 'pushed'));
}

const section = (title, rows) => el('div', {}, el('h2', {}, title), rows.length ? rows : el('span.faint', {}, 'none'));

const row = (name, left, right) => el(name, {}, el('span', {}, left), el('small', {}, right));

function variableRows({ variables }, { changed = [] }) {
  return variables.map((v) => row(changed.includes(v) ? 'div.fact.cursor' : 'div.fact', `${v.name} = ${v.value}`, v.type));
}

function callRows(innermost) {
  const most = 12;
  const rows = [];
  for (let frame = innermost; frame && rows.length <= most; frame = frame.caller) {
    rows.push(rows.length < most ? row('div.fact', frame.method, frame.line && `line ${frame.line}`) : row('div.fact', '…'));
  }
  return rows;
}
