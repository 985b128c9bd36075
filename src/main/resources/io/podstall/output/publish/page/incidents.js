// The lists of open and of ended incidents.

import {endedKey, isFiltered, opened} from './address.js';
import {byId, draw, el} from './dom.js';
import {incidentRow, successorLink} from './incident.js';
import {empty, pager} from './lists.js';

/** What the address names comes first, if the page does not hold it anyway. */
const stillLinked = (name, found) => [...found].filter(([key]) => opened(name).includes(key));

function fateOf(incident) {
  const fate = incident.endUnknown ? 'has ended, or has become part of a wider one' : 'has ended';
  return el('p', 'The incident that you followed ', incident.partOf ? ['became part of ', successorLink(incident)] : fate, '. It is shown below as it was.');
}

export function showIncidents({summary, incidents, findings, linked, linkedEnded, history}, live) {
  const row = incident => incidentRow('incident', incident.id, incident, findings.get(incident.id), live);
  const followed = stillLinked('incident', linked).map(([, incident]) => incident);
  const unknown = [...followed, ...stillLinked('ended', linkedEnded).map(([, incident]) => incident)].includes(null);
  draw(byId('ended'),
    followed.filter(incident => incident?.endedAt).slice(0, 1).map(fateOf),
    unknown && live && el('p', 'The incident that you followed has ended, or has become part of a wider one. ',
      `podstall has no record of it: it keeps them for a day${history.stored ? '' : ', and only until it restarts'}.`));
  draw(byId('incidents'),
    followed.filter(Boolean).map(row),
    incidents.incidents.map(row),
    incidents.total === 0 && empty(live, isFiltered()
      ? 'No open incident matches. A name that does not exist gives the same answer as a healthy one.'
      : 'No open incident.'),
    pager('incidents', 'incidents', incidents));
  draw(byId('gaps'), summary.notExamined.map(gap => el('li', `Note: ${gap}`)));
}

export function showHistory({history, linkedEnded}, live) {
  const row = incident => incidentRow('ended', endedKey(incident), incident);
  draw(byId('history'),
    stillLinked('ended', linkedEnded).map(([, incident]) => incident && row(incident)),
    history.incidents.map(row),
    history.total === 0 && empty(live, isFiltered() ? 'No ended incident matches.' : 'No ended incident is on record.'),
    pager('history', 'ended incidents', history));
  draw(byId('history-notes'),
    history.problem && el('li', `The history may be incomplete: ${history.problem}`),
    !history.stored && el('li', 'This goes back only to when this replica started. With ', el('code', 'publish.history'), ' it outlives a restart.'),
    isFiltered() && el('li', 'An ended incident is found by its cause, its blame, one example, and its first 20 nodes and namespaces.'));
}
