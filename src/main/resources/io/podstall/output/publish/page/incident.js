// One incident, open or ended, as a row that unfolds.

import {isFiltered, only, opened} from './address.js';
import {el, having, keyed, link} from './dom.js';
import {finding, namespaceLink, nodeLink} from './finding.js';
import {age, between, clockTime, count, exactTime, joined, nameOf, number, toneOf} from './format.js';
import {pager} from './lists.js';

const MAX_NAMED = 6;

/** While it is open, and once it has ended. */
const WHAT = {
  CreateFailure: ['workload', ' cannot create pods', ' could not create pods'],
  Unschedulable: ['pod', ' cannot be scheduled', ' could not be scheduled'],
  Rejected: ['pod', ' rejected'],
  StartFailure: ['pod', ' cannot start', ' could not start'],
  CrashLoop: ['pod', ' in a crash loop'],
  Stalled: ['pod', ' stalled'],
  JobFailed: ['failed Job', ''],
  Evicted: ['pod', ' evicted'],
  StuckTerminating: ['pod', ' stuck terminating'],
  DeletionBlocked: ['object', ' cannot be removed', ' could not be removed'],
  PhaseRegression: ['pod', ' went backward'],
  OrphanedVolume: ['orphaned volume', ''],
  CacheFault: ['image cache', ' at fault'],
};

const BLAMED = {NodeGroup: 'node group', StorageDriver: 'storage driver'};

const IMPACTS = {
  cluster: 'Pods cannot be created, scheduled or started across the cluster',
  widespread: 'Something that many workloads share is at fault',
  down: 'A workload has no Ready pod',
  degraded: 'The workloads still have a Ready pod, or nothing is kept from running',
  minor: 'It may need nobody yet',
};

/** The row is open if the address has its key under that name. `findings` is absent until they have been loaded. */
export function incidentRow(name, key, incident, findings, live) {
  const open = opened(name).includes(key);
  return having({open, 'data-name': name}, keyed(key, el('details',
    el(`summary.${incident.endedAt ? '' : toneOf(incident)}`, summary(incident)),
    open && el('div.findings',
      // One that became part of a wider incident can outlast it, and is then open again under the same id.
      about(incident, only(incident.partOf ? {incident: incident.id} : {[name]: key})),
      incident.endedAt ? endedBody(incident) : openBody(incident, findings, live)))));
}

function summary(incident) {
  const {kind, cause, blame, subjects, matches, example, lingering, endedAt} = incident;
  const [noun, present, past = present] = WHAT[kind] ?? ['finding', ` of ${kind}`];
  const what = lingering && !endedAt ? 'waiting to see whether it is over' : count(subjects, noun) + (endedAt ? past : present);
  const others = (matches ?? subjects) - 1;
  return [
    el('span', el('strong', cause), el('span.muted', `${what} `), pill(incident)),
    el('span',
      blame.kind === 'Cluster' ? 'The whole cluster' : [el('span.muted', `${blame.kind} `), el('code', blame.name)],
      isFiltered() && !endedAt && el('span.muted.example', nameOf(example), others > 0 && ` and ${number(others)} more`)),
    when(incident),
  ];
}

function pill({impact, endedAt, partOf, repair, endUnknown}) {
  if (!endedAt) return having({title: IMPACTS[impact]}, el(`span.pill.${['minor', 'degraded'].includes(impact) ? 'warn' : 'bad'}`, impact));
  if (partOf) return el('span.pill', 'became part of another');
  if (endUnknown) return el('span.pill', 'no longer listed');
  return repair ? el('span.pill.good', 'ended after a repair') : el('span.pill', 'ended');
}

function when({since, endedAt}) {
  return endedAt
    ? el('span.when.muted', el('span', clockTime(since), ' to ', clockTime(endedAt)), el('span', between(since, endedAt)))
    : el('span.when.muted', el('span', 'since ', clockTime(since)), age(since));
}

function about({blame, rationale, workloads, namespaces, nodes, runbook}, address) {
  const some = (noun, names, toLink) => names.length > 0 && [
    ` ${noun}${names.length > 1 ? 's' : ''}: `, joined(names.slice(0, MAX_NAMED).map(toLink), ', '), names.length > MAX_NAMED ? ' and more.' : '.'];
  return [
    el('p.muted', `Blamed on the ${BLAMED[blame.kind] ?? blame.kind.toLowerCase()}: ${rationale}.`,
      workloads > 0 && ` It affects ${count(workloads, 'workload')}.`, some('Namespace', namespaces, namespaceLink), some('Node', nodes, nodeLink)),
    el('p.links', link(runbook, 'Runbook'), link(address, 'Link to this incident')),
  ];
}

const exampleOf = ({example, evidence, advice}) => finding({subject: example, evidence, advice});

/** Where the cause was unknown, the other incident may be no wider, and only better understood. */
export const successorLink = ({partOf, cause}) => link(only({incident: partOf}), cause === 'Unknown' ? 'another incident' : 'a wider incident');

function endedBody(incident) {
  return [
    el('p.muted', 'It began at ', exactTime(incident.since), '. ', ending(incident), ` Its impact: ${incident.impact}. An example from then:`),
    exampleOf(incident),
  ];
}

function ending(incident) {
  const {kind, since, endedAt, partOf, repair, endUnknown} = incident;
  if (endUnknown) return 'The history will say in a moment how it ended.';
  if (partOf) return ['It had not ended at ', exactTime(endedAt), ', when it became part of ', successorLink(incident), '.'];
  const end = ['It ended at ', exactTime(endedAt), ` (${between(since, endedAt)})`];
  if (repair) return [end, ', after podstall made the repair ', el('code', repair.action), ` to ${nameOf(repair.subject)} at `, exactTime(repair.at), '.'];
  // The service does not know of the agent's sweeps.
  return [end, kind === 'OrphanedVolume' ? '. If the agent removed it, the NodeReport says so.' : ', with no repair by podstall.'];
}

function openBody(incident, answer, live) {
  // The evidence is the oldest finding's, which is the example only if no filter has passed over it.
  const example = incident.matches === incident.findings && exampleOf(incident);
  if (incident.lingering) {
    return [el('p.muted', 'No finding is open now. The incident is held for a few minutes, in case the next pod fails too.'), example];
  }
  if (!answer) {
    return live ? el('p.muted', 'Loading…') : [el('p.muted', 'Its findings cannot be loaded now.'), example];
  }
  const {findings, total} = answer;
  return [
    isFiltered() && total < incident.findings && el('p.muted',
      `The search and filters leave ${number(total)} of its ${count(incident.findings, 'finding')}. `, link(only({incident: incident.id}), 'Show all')),
    findings.map((one, i) => finding(one, one.advice !== findings[i - 1]?.advice)),
    pager(incident.id, `the findings of ${incident.cause}`, answer),
  ];
}
