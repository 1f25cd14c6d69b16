// The page of a type, member or module: its heading, and one of its views.
import { about, newest } from '../api.js';
import { byId, el, note, setChildren } from '../dom.js';
import { addressOf } from '../route.js';
import { cilView } from './cil.js';
import { csharpView } from './csharp.js';
import { graphView } from './graph.js';
import { findingsView, usesView } from './lists.js';
import { nativeView } from './native.js';
import { label } from './nodes.js';
import { tableView } from './table.js';
import { reveal } from './tree.js';

const isModule = (item) => item.node.kind === 'assembly';
const hasBody = (item) => item.hasBody;

// A view's `show` gets the item, the place in the address, and a function that puts elements on the page.
const views = [
  { id: 'cil', title: 'CIL', show: cilView, suits: () => true },
  { id: 'csharp', title: 'C#', show: csharpView, suits: (item) => !isModule(item) },
  { id: 'graph', title: 'Graph', show: graphView, suits: hasBody },
  { id: 'native', title: 'Machine code', show: nativeView, suits: hasBody },
  { id: 'uses', title: 'Used by', show: usesView, suits: (item) => !isModule(item) },
  { id: 'verify', title: 'Verify', show: findingsView, suits: isModule },
  { id: 'tables', title: 'Metadata', show: tableView, suits: () => true },
];

const startJob = newest();
let preferred = 'cil'; // The view stays as the user goes from member to member.

export async function showPage(route) {
  const isCurrent = startJob();
  const pane = byId('view');
  const put = (...children) => {
    if (!isCurrent()) return false;
    setChildren(pane, children).scrollTo(0, 0);
    return true;
  };
  pane.ariaBusy = true;
  try {
    const node = await about('definition', route);
    if (!isCurrent()) return;
    if (node.token !== route.token || node.assembly !== route.assembly) {
      location.replace(addressOf(node));
      return;
    }
    const item = await about('item', node);
    if (!isCurrent()) return;
    const view = chooseView(item, route.view);
    showHeading(item, view);
    await Promise.all([reveal([...item.ancestors, node], isCurrent), view.show(item, route.place, put)]);
  } catch (error) {
    put(note(error.message));
  }
  if (isCurrent()) pane.ariaBusy = null;
}

function chooseView(item, id) {
  const view = views.find((v) => v.id === (id ?? preferred) && v.suits(item)) ?? views[0];
  if (id) preferred = id === 'uses' || id === 'verify' ? 'cil' : id;
  return view;
}

function showHeading(item, current) {
  const { node, ancestors } = item;
  const crumbs = ancestors.map((a) => (a.kind === 'namespace' ? el('span', {}, a.name) : el('a', { href: addressOf(a) }, a.name)));
  document.title = `${node.name} · cil`;
  setChildren(byId('heading'), el('div.crumbs', {}, crumbs), el('h1', {}, label(node), el('span.token', { title: 'Token' }, node.token)));

  const tabs = byId('tabs');
  const focused = tabs.contains(document.activeElement);
  setChildren(tabs, views.filter((view) => view.suits(item)).map((view) =>
    el('a', { href: addressOf(node, view.id), 'aria-current': view === current && 'page' }, view.title)));
  if (focused) tabs.querySelector('[aria-current]').focus();
}
