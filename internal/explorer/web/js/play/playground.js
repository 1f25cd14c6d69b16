// Runs the editor's text, to its end or step by step.
import { post } from '../api.js';
import { byId, count, el, setChildren } from '../dom.js';
import { setText, startEditor, text } from './editor.js';
import { closeStepper, openStepper, startStepper } from './stepper.js';
import { timelineOf } from './timeline.js';

let running = new AbortController();

export async function startPlayground(sources) {
  const sample = await (await fetch('sample.il')).text();
  const samples = [...sources, { name: 'Factorial', text: sample }];
  const draft = sessionStorage.draft;
  const choice = setChildren(byId('samples'), el('option', {}, 'Start from…'), samples.map(({ name }) => el('option', {}, name)));
  choice.addEventListener('change', () => {
    const isEdited = !samples.some((s) => s.text.replaceAll('\r', '') === text());
    if (!isEdited || confirm('Replace your text?')) setText(samples[choice.selectedIndex - 1].text);
    choice.selectedIndex = 0;
  });
  startEditor(() => {
    sessionStorage.draft = text();
    if (!byId('stepper').hidden || byId('result').ariaBusy) reset('');
  });
  startStepper(showOutput);
  setText(draft ?? samples[0].text);

  byId('run').addEventListener('click', () => execute('run', showRun));
  byId('trace').addEventListener('click', () => execute('trace', showTrace));
  addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || byId('play').hidden) return;
    event.preventDefault();
    byId(event.shiftKey ? 'trace' : 'run').click();
  });
}

/** Clears the result, and stops the program if it is still running. */
function reset(status) {
  closeStepper();
  showOutput([]);
  byId('status').textContent = status;
  byId('result').ariaBusy = null;
  running.abort();
  running = new AbortController();
  return running.signal;
}

async function execute(command, show) {
  const signal = reset('running…');
  byId('result').ariaBusy = true;
  try {
    show(await post(command, text(), signal));
  } catch ({ message }) {
    if (!signal.aborted) showRun({ stdout: '', stderr: message, stopped: 'it could not start' });
  }
  if (!signal.aborted) byId('result').ariaBusy = null;
}

function showRun({ stdout, stderr, status, stopped }) {
  showOutput([{ stream: 'stdout', text: stdout }, { stream: 'stderr', text: stderr }]);
  byId('status').textContent = stopped ? `stopped: ${stopped}` : `exit status ${status}`;
}

function showTrace(outcome) {
  showRun(outcome);
  const last = outcome.events.at(-1);
  if (last?.event === 'limit') byId('status').textContent = `only the first ${count(last.steps, 'step')} were recorded`;
  const timeline = timelineOf(outcome);
  if (timeline.moments.length) openStepper(timeline);
}

function showOutput(pieces) {
  const output = setChildren(byId('output'), pieces.map((piece) => el(`span.${piece.stream}`, {}, piece.text)));
  output.scrollTop = output.scrollHeight;
}
