// The rows of the metadata tables.
import { about } from '../api.js';
import { el } from '../dom.js';
import { addressOf } from '../route.js';

export async function tableView({ node }, place, put) {
  const page = await about('table', node, { row: place ?? '' });
  const toRow = (token, ...children) => el('a', { href: addressOf(node, 'tables', token) }, children);

  const choices = page.tables.map(({ name, rows, first }) => {
    const choice = toRow(first, name, el('span.faint', {}, rows.toLocaleString('en')));
    choice.ariaCurrent = name === page.name ? 'page' : null;
    return choice;
  });
  const rows = page.rows.map(({ token, isItem, cells }) => el(token === (place ?? node.token) ? 'tr.cursor' : 'tr', {},
    el('th', {}, isItem ? el('a', { href: addressOf({ ...node, token }, 'cil') }, token) : token),
    cells.map((cell) => el('td', { class: cell.class }, cell.token ? toRow(cell.token, cell.text) : cell.text))));
  const table = el('table', {},
    el('thead', {}, el('tr', {}, ['Token', ...page.columns].map((name) => el('th', {}, name)))),
    el('tbody', {}, rows));
  const pager = el('p.pager', {}, page.previous && toRow(page.previous, '← Earlier rows'), page.next && toRow(page.next, 'Later rows →'));

  if (put(el('div.tables', {}, el('nav', { 'aria-label': 'Tables' }, choices), el('div', {}, table, pager)))) {
    table.querySelector('.cursor')?.scrollIntoView({ block: 'center' });
  }
}
