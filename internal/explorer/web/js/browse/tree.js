// The tree of assemblies, namespaces, types and members. Children are fetched when first shown.
import { about } from '../api.js';
import { byId, el, setChildren } from '../dom.js';
import { addressOf } from '../route.js';
import { label } from './nodes.js';

const tree = byId('tree');
const nodeOf = new WeakMap();
const loading = new WeakMap();
let cursor = null;

export function startTree(assemblies) {
  setChildren(tree, assemblies.map(newItem));
  moveCursor(tree.firstElementChild);
  tree.addEventListener('click', click);
  tree.addEventListener('keydown', pressKey);
}

export const focusTree = () => cursor?.focus();

/** Opens the way to the last node of a path, and selects it. */
export async function reveal(path, isCurrent) {
  if (!findItem(tree, path[0])) tree.append(newItem(path[0]));
  let item = findItem(tree, path[0]);
  for (const node of path.slice(1)) {
    await expand(item);
    item = findItem(item.lastElementChild, node) ?? item;
  }
  if (path.length === 1) await expand(item);
  if (!isCurrent()) return;
  tree.querySelector('[aria-selected=true]')?.removeAttribute('aria-selected');
  item.ariaSelected = true;
  if (!isInSight(item.firstElementChild)) item.firstElementChild.scrollIntoView({ block: 'center' });
  moveCursor(item);
}

function isInSight(row) {
  const { top, bottom } = tree.parentElement.getBoundingClientRect();
  const box = row.getBoundingClientRect();
  return box.top >= top && box.bottom <= bottom;
}

function newItem(node) {
  const item = el('li', { role: 'treeitem', 'aria-label': node.name, 'aria-expanded': node.leaf ? null : 'false' },
    el('div.row', { title: node.name + (node.detail ?? '') }, el('span.twist'), label(node)));
  nodeOf.set(item, node);
  return item;
}

function findItem(list, { assembly, token, kind, name }) {
  return [...list.children].find((item) => {
    const node = nodeOf.get(item);
    return node?.assembly === assembly && node.token === token && (kind !== 'namespace' || node.name === name);
  });
}

async function expand(item) {
  const node = nodeOf.get(item);
  if (node.leaf) return;
  if (!loading.has(item)) {
    const query = node.kind === 'namespace' ? { namespace: node.name } : {};
    loading.set(item, about('children', node, query).then((children) => {
      item.append(el('ul', { role: 'group' }, children.map(newItem)));
    }));
  }
  await loading.get(item);
  item.ariaExpanded = true;
}

const isOpen = (item) => item.ariaExpanded === 'true';

function toggle(item) {
  if (isOpen(item)) item.ariaExpanded = false;
  else expand(item);
}

function choose(item) {
  const node = nodeOf.get(item);
  if (node.kind === 'namespace' || item.ariaSelected) {
    toggle(item);
  } else {
    location.hash = addressOf(node);
    expand(item);
  }
}

function moveCursor(item) {
  if (!item) return;
  const focused = tree.contains(document.activeElement);
  const previous = cursor;
  cursor = item;
  item.tabIndex = 0;
  if (focused) item.focus({ preventScroll: true });
  if (previous !== item) previous?.removeAttribute('tabindex');
  item.firstElementChild.scrollIntoView({ block: 'nearest' });
}

function click({ target }) {
  const item = target.closest('.row')?.parentElement;
  if (!item) return;
  moveCursor(item);
  item.focus({ preventScroll: true });
  if (target.matches('.twist')) toggle(item);
  else choose(item);
}

function pressKey(event) {
  const visible = [...tree.querySelectorAll('li')].filter((item) => item.offsetParent);
  const at = visible.indexOf(cursor);
  const action = {
    ArrowDown: () => moveCursor(visible[at + 1]),
    ArrowUp: () => moveCursor(visible[at - 1]),
    ArrowRight: () => (isOpen(cursor) ? moveCursor(visible[at + 1]) : expand(cursor)),
    ArrowLeft: () => (isOpen(cursor) ? toggle(cursor) : moveCursor(cursor.parentElement.closest('li'))),
    Home: () => moveCursor(visible[0]),
    End: () => moveCursor(visible.at(-1)),
    Enter: () => choose(cursor),
  }[event.key];
  if (action && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
}
