// Starts the page, and follows the address and the keys.
import { get } from './api.js';
import { showPage } from './browse/page.js';
import { startSearch } from './browse/search.js';
import { focusTree, startTree } from './browse/tree.js';
import { byId } from './dom.js';
import { startPlayground } from './play/playground.js';
import { addressOf, currentRoute } from './route.js';
import { hideTip, startTips } from './tip.js';

const start = await get('start');
let playgroundStarted = false;

function follow() {
  const route = currentRoute();
  if (!route.playground && !route.token) {
    location.replace(start.first ? addressOf(start.first) : '#playground');
    return;
  }
  hideTip();
  for (const [mode, shown] of [['browse', !route.playground], ['play', route.playground]]) {
    byId(mode).hidden = !shown;
    byId(`to-${mode}`).ariaCurrent = shown ? 'page' : null;
  }
  if (!route.playground) {
    byId('to-browse').href = location.hash;
    showPage(route);
    return;
  }
  document.title = 'Playground · cil';
  if (!playgroundStarted) startPlayground(start.sources);
  playgroundStarted = true;
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = sessionStorage.theme = dark ? 'light' : 'dark';
}

const shortcuts = {
  '/': () => byId('query').select(),
  '?': () => byId('help').togglePopover(),
  b: () => byId('to-browse').click(),
  p: () => byId('to-play').click(),
  t: focusTree,
  v: () => byId('view').querySelector('[tabindex], a')?.focus(),
};

function pressKey(event) {
  if (event.target.matches('textarea, select, [type=search]')) {
    if (event.key === 'Escape') event.target.blur();
    return;
  }
  const tab = /^[1-9]$/.test(event.key) && !byId('browse').hidden && byId('tabs').children[event.key - 1];
  const action = tab ? () => tab.click() : shortcuts[event.key];
  if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
}

document.documentElement.style.colorScheme = sessionStorage.theme ?? '';
byId('to-browse').hidden = byId('search').hidden = !start.first;
byId('theme').addEventListener('click', switchTheme);
addEventListener('keydown', pressKey);
addEventListener('hashchange', follow);
startTips(start.instructions);
startTree(start.assemblies);
startSearch();
follow();
