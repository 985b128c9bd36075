// Repairs. Node labels have a list of their own, since there can be one for every node.

import {byId, draw, el, keyed} from './dom.js';
import {subjectLine} from './finding.js';
import {age, clockTime, outcome} from './format.js';
import {empty, pager} from './lists.js';
import {REPAIR_FILTERS} from './load.js';

export function showRepairs({filter, summary, history, repairs, labels}, live) {
  const cutOff = summary.standby && !history.stored;
  const narrowed = REPAIR_FILTERS.some(name => name in filter);
  const unused = Object.keys(filter).filter(name => !REPAIR_FILTERS.includes(name));
  draw(byId('standby'),
    cutOff && el('p', 'This replica is a standby, and cannot show the leader\'s repairs or verdicts, only what it would do itself. ',
      'Open the leader\'s page, or set ', el('code', 'publish.history'), ' to have every replica show them.'),
    summary.standby && history.stored && history.problem && el('p', `This replica is a standby, and may lack the leader's latest repairs: ${history.problem}`));
  draw(byId('repairs'),
    unused.length > 0 && repairs.total > 0 && keyed('note', el('p.empty', `Repairs are not filtered by ${unused.join(' or ')}.`)),
    repairs.actions.map(row),
    repairs.total === 0 && empty(live, cutOff ? 'Not known on this standby.' : narrowed ? 'No repair matches.' : 'No repairs attempted yet.'),
    pager('repairs', 'repairs', repairs));
  byId('labels-section').hidden = labels.total === 0;
  draw(byId('labels'), labels.actions.map(row), pager('labels', 'node labels', labels));
}

function row(repair) {
  const {action, subject, node, at, standing, detail} = repair;
  const isOver = !standing && !['Done', 'Undone'].includes(repair.outcome);
  return keyed(`${action} ${subject.uid} ${at}`, el('div.row',
    el('div.line',
      el('span', el('b', action), ' ', subjectLine(subject, node), ' ', outcome(repair), isOver && el('span.muted', ' no longer proposed')),
      el('span.when.muted', el('span', standing && 'since ', clockTime(at)), age(at, standing ? '' : ' ago'))),
    el('p.muted', detail)));
}
