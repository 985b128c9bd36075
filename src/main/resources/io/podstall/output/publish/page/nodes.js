// The grid of all nodes, and the nodes that the search or a filter names.

import {only} from './address.js';
import {byId, draw, el, having, keyed} from './dom.js';
import {nodeLink} from './finding.js';
import {count, number} from './format.js';

const TONES = {unfit: 'bad', degraded: 'warn', healthy: 'good'};
const WORST_FIRST = Object.keys(TONES);
const DENSE_ABOVE = 120;
const MAX_NAMED = 3;

const grid = byId('nodes');
const byName = new Intl.Collator('en', {numeric: true});
let drawn;
let chosen;

/** A node's health is about the node itself, so a pod can fail on a healthy one. */
function stateOf({health, reasons, findings}) {
  const open = `${count(findings, 'finding')} ${findings === 1 ? 'is' : 'are'} open on it`;
  if (health !== 'healthy') return ` is ${health}: ${reasons.join(', ')}${findings ? `. ${open}` : ''}.`;
  return findings ? ` is healthy itself, but ${open}.` : ' is healthy, and no finding is open on it.';
}

function nodesOf({summary, unhealthy, nodeNames}) {
  const findings = new Map(Object.entries(summary.byNode));
  const signals = new Map([...nodeNames.names.map(name => ({name, health: 'healthy'})), ...unhealthy].map(node => [node.name, node]));
  return [...signals.values()]
    .map(node => ({...node, findings: findings.get(node.name) ?? 0}))
    .sort((a, b) => WORST_FIRST.indexOf(a.health) - WORST_FIRST.indexOf(b.health) || !a.findings - !b.findings || byName.compare(a.name, b.name));
}

/** Whole names come before those that only hold a word of the search. */
function namedBy({node, q = ''}, nodes) {
  if (node) return nodes.filter(({name}) => name === node);
  const words = q.toLowerCase().split(/\s+/).map(word => word.replace(/^(no|nodes?)\//, '')).filter(Boolean);
  return nodes
    .filter(({name}) => words.some(word => name.includes(word)))
    .sort((a, b) => words.includes(b.name) - words.includes(a.name));
}

export function showNodes(data, live) {
  // With thousands of nodes, even finding that nothing differs takes too long to do at every update.
  const inputs = JSON.stringify([data.filter, data.summary.byNode, data.unhealthy, data.nodeNames.at, live]);
  if (inputs === drawn) return;
  drawn = inputs;

  const nodes = nodesOf(data);
  const named = namedBy(data.filter, nodes);
  const troubled = nodes.filter(node => node.health === 'healthy' && node.findings).length;
  draw(byId('node-counts'),
    WORST_FIRST.map(health => {
      const total = nodes.filter(node => node.health === health).length;
      return total > 0 && el(`span.pill.${TONES[health]}`, `${number(total)} ${health}`);
    }),
    troubled > 0 && el('span.pill', `${number(troubled)} healthy with findings`));
  showNamed(named, data.filter.node, live);

  const shown = named.length && !data.filter.node ? named : nodes;
  grid.classList.toggle('dense', shown.length > DENSE_ABOVE);
  draw(grid, shown.map(node => having({href: only({node: node.name}), title: node.name + stateOf(node), tabindex: -1},
    keyed(node.name, el(`a.${TONES[node.health]}.${node.findings ? 'marked' : ''}`)))));
  choose(grid.children[Math.max(0, shown.findIndex(node => node.name === (chosen ?? data.filter.node)))]);
}

function showNamed(named, wanted, live) {
  draw(byId('named-nodes'),
    named.slice(0, MAX_NAMED).map(node => keyed(node.name,
      el(`p.row.edged.${node.health === 'healthy' && node.findings ? 'warn' : TONES[node.health]}`,
        !live && 'When last seen: ', el('b', nodeLink(node.name)), stateOf(node)))),
    named.length > MAX_NAMED && el('p.empty', `The grid of nodes has all ${number(named.length)} that match.`),
    wanted && !named.length && el('p.empty', `No node named ${wanted} is known.`));
}

/** The grid is one tab stop, however many nodes it has. */
function choose(cell) {
  grid.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
  cell?.setAttribute('tabindex', '0');
  draw(byId('node-detail'), cell?.title ?? 'No node is known.');
}

grid.addEventListener('focusin', ({target}) => {
  if (target !== grid) {
    chosen = target.dataset.key;
    choose(target);
  }
});

grid.addEventListener('keydown', event => {
  const cells = [...grid.children];
  const columns = getComputedStyle(grid).gridTemplateColumns.split(' ').length;
  const step = {ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -Infinity, End: Infinity}[event.key];
  if (step && !event.altKey && !event.metaKey) {
    event.preventDefault();
    cells[Math.max(0, Math.min(cells.length - 1, cells.indexOf(event.target) + step))]?.focus();
  }
});
