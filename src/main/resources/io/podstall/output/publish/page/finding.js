// One finding: its subject, its evidence, and what to do next.

import {only} from './address.js';
import {copyable, withCommands} from './copy.js';
import {el, keyed, link} from './dom.js';
import {age, nameOf, outcome} from './format.js';

const HOLDS = {
  OpenFile: 'has a file open',
  WorkingDirectory: 'has its working directory there',
  MappedFile: 'runs or maps a file',
  MountCopy: 'has a copy of the mount',
};

export const nodeLink = node => link(only({node}), node);

export const namespaceLink = namespace => link(only({namespace}), namespace);

export function subjectLine({kind, namespace, name}, node) {
  return el('span',
    kind !== 'Pod' && el('span.muted', `${kind} `),
    el('code', namespace && [namespaceLink(namespace), '/'], el('b', kind === 'Node' ? nodeLink(name) : name)),
    node && kind !== 'Node' && el('span.muted', ' on ', nodeLink(node)));
}

/** Also takes the example of an incident, which has only a subject, evidence and advice. */
export function finding({subject, pods = [], node, cause, since, evidence, advice, remedy, details = {}, commands = []}, withAdvice = true) {
  const facts = [
    details.holderPid && ['Held by', holder(details)],
    pods.length > 0 && ['Pods', pods.map(nameOf).join(', ')],
    ...evidence.map(line => /^(\w+): (.*)$/s.exec(line)?.slice(1) ?? ['', line]),
    remedy && ['Repair', [el('code', remedy.action), ' ', outcome(remedy), ` ${remedy.detail}`]],
    withAdvice && ['Next', withCommands(advice)],
    // A subject that has no UID has its name there.
    !subject.uid.includes('/') && ['UID', copyable(subject.uid)],
    ...commands.map(command => ['Run', copyable(command)]),
  ].filter(Boolean);
  return keyed(`${subject.uid} ${node} ${cause}`, el('div.finding',
    el('div.line', subjectLine(subject, node), since && age(since)),
    el('dl', facts.map(([label, text], i) => {
      const place = `${label} ${facts.slice(0, i).filter(([other]) => other === label).length}`;
      return [label !== facts[i - 1]?.[0] && keyed(place, el('dt', label)), keyed(place, el('dd', text))];
    }))));
}

function holder({holderCommand, holderPid, holderHow, holderPod, holderUnit}) {
  const owner = holderPod ? ['in pod ', el('code', holderPod)] : holderUnit ? ['in unit ', el('code', holderUnit)] : 'on the host';
  return [el('b', holderCommand), ` (PID ${holderPid}) `, owner, HOLDS[holderHow] && `, which ${HOLDS[holderHow]}`];
}
