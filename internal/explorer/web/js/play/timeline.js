// Turns the events of a trace (docs/tracing.md) into moments that can be visited in any order.

const shown = new Set(['call', 'step', 'throw', 'handler', 'unwind']);

/**
 * A moment is an event with its method's frame, the stack before it, and how much output there was.
 * Frames never change and point to their callers, so a moment costs the same at any depth.
 */
export function timelineOf({ events, stderr }) {
  const moments = [];
  const output = [];
  const threads = new Map(); // the latest frame at each depth
  for (const event of events) {
    if (event.event === 'output') output.push(event);
    if (!shown.has(event.event)) continue;
    if (!threads.has(event.thread)) threads.set(event.thread, []);
    const frames = threads.get(event.thread);
    const previous = event.event === 'call' ? null : frames[event.depth];
    frames[event.depth] = nextFrame(previous, event, frames[event.depth - 1]);
    moments.push({ event, frame: frames[event.depth], before: previous?.stack ?? [], written: output.length });
  }
  if (stderr) output.push({ stream: 'stderr', text: stderr });
  if (moments.length) moments.at(-1).written = output.length;
  return { moments, output };
}

function nextFrame(previous, event, caller) {
  let variables = previous?.variables ?? [...(event.args ?? []), ...(event.locals ?? [])];
  if (event.changed) variables = variables.map((old) => event.changed.find(({ name }) => name === old.name) ?? old);
  return { caller, variables, method: event.method, line: event.line ?? previous?.line, stack: event.stack ?? previous?.stack ?? [] };
}
