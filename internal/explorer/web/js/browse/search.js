// The search box and its list of results.
import { get, newest } from '../api.js';
import { byId, note, setChildren } from '../dom.js';
import { entry } from './nodes.js';

const query = byId('query');
const results = byId('results');
const startJob = newest();
let searching = Promise.resolve();
let chosen = 0;

export function startSearch() {
  for (const name of ['input', 'focus']) {
    query.addEventListener(name, () => { searching = search(); });
  }
  query.addEventListener('keydown', pressKey);
  query.addEventListener('blur', () => setOpen(false));
  results.addEventListener('mousedown', (event) => event.preventDefault()); // Losing the focus would close it.
  results.addEventListener('click', () => query.blur());
}

async function search() {
  const isCurrent = startJob();
  const text = query.value.trim();
  const rows = await get('search', { text }).then(
    (nodes) => (nodes.length ? nodes.map(newOption) : note('Nothing matches.')),
    (error) => note(error.message));
  if (!isCurrent()) return;
  setChildren(results, rows);
  setOpen(text !== '' && document.activeElement === query);
  choose(0);
}

function newOption(node, index) {
  return Object.assign(entry(node), { id: `result-${index}`, role: 'option', tabIndex: -1 });
}

function setOpen(open) {
  results.hidden = !open;
  query.ariaExpanded = open;
}

function choose(index) {
  const option = byId(`result-${index}`);
  if (!option) return;
  byId(`result-${chosen}`)?.removeAttribute('aria-selected');
  chosen = index;
  option.ariaSelected = true;
  option.scrollIntoView({ block: 'nearest' });
  query.setAttribute('aria-activedescendant', option.id);
}

async function pressKey(event) {
  if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    event.preventDefault();
    choose(chosen + (event.key === 'ArrowDown' ? 1 : -1));
  } else if (event.key === 'Enter') {
    await searching;
    byId(`result-${chosen}`)?.click();
  }
}
