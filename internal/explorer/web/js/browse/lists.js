// The views that are lists of members.
import { about } from '../api.js';
import { count, el, hex, note } from '../dom.js';
import { addressOf } from '../route.js';
import { entry, findingBox } from './nodes.js';

const rest = (shown, total) => (shown < total ? ` The first ${shown} are shown.` : '');

export async function usesView({ node }, _place, put) {
  const { total, nodes } = await about('uses', node);
  put(note(`${count(total, 'user')} in the open assemblies.${rest(nodes.length, total)}`), el('div.list', {}, nodes.map((user) => entry(user))));
}

export async function findingsView({ node }, _place, put) {
  put(note('Verifying…'));
  const { methods, total, findings } = await about('findings', node);
  const rows = findings.map((finding) => {
    const link = finding.node && entry(finding.node);
    if (link && finding.offset >= 0) link.href = addressOf(finding.node, 'cil', `IL_${hex(finding.offset)}`);
    return [link, findingBox(finding)];
  });
  put(note(`${count(total, 'finding')} in ${count(methods, 'method')}.${rest(findings.length, total)}`), el('div.list', {}, rows));
}
