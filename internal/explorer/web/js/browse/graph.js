// Draws a method's control-flow graph.
import { about } from '../api.js';
import { el, svg } from '../dom.js';
import { briefLine } from './cil.js';
import { layOut } from './layout.js';

const legend = { taken: 'branch taken', skipped: 'not taken', always: 'always', handler: 'exception' };

export async function graphView({ node, lines }, _place, put) {
  const blocks = await about('graph', node);
  const boxes = blocks.map(({ start, end, region }) => el('div.block', {},
    region && el('div.region', {}, region),
    lines.filter(({ offset }) => offset >= start && offset < end).map((line) => briefLine(node, unindented(line)))));
  const canvas = el('div.code.graph', { tabindex: 0 }, boxes);
  const key = el('p.note.legend', {}, Object.entries(legend).map(([kind, text]) => el(`span.edge-${kind}`, {}, text)));
  if (!put(key, canvas)) return;

  const edges = blocks.flatMap((block, from) => block.edges.map((edge) => ({ from, ...edge })));
  const sizes = boxes.map((box) => ({ width: box.offsetWidth, height: box.offsetHeight }));
  const { width, height, places, routes } = layOut(sizes, edges);
  boxes.forEach((box, i) => { box.style.translate = `${places[i].x}px ${places[i].y}px`; });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  canvas.prepend(svg('svg', { width, height }, edges.map((edge, i) => arrow(routes[i], edge.kind))));
  boxes[0]?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

const unindented = (line) => ({ ...line, spans: line.spans.slice(line.spans.findIndex(({ text }) => text.trim())) });

/** Joins points with curves that leave and arrive upright. */
function arrow(points, kind) {
  const curves = points.slice(1).map((to, i) => {
    const from = points[i];
    const middle = (from.y + to.y) / 2;
    return `C${from.x},${middle} ${to.x},${middle} ${to.x},${to.y}`;
  });
  const [before, end] = points.slice(-2);
  const back = end.y > before.y ? -7 : 7;
  return svg('g', { class: `edge-${kind}` },
    svg('path', { d: `M${points[0].x},${points[0].y} ${curves.join(' ')}` }),
    svg('polygon', { points: `${end.x},${end.y} ${end.x - 4},${end.y + back} ${end.x + 4},${end.y + back}` }));
}
