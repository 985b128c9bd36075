// Fetches all that the address asks for. It is shown together or not at all.

import {endedKey, filters, idOfEnded, opened, pageOf} from './address.js';
import {get, getAll, getPage} from './api.js';

const PAGE_SIZES = {incidents: 50, history: 10, repairs: 10, labels: 5, findings: 20};
const MANY_NODES = 500;
const NODE_NAMES_MILLIS = 30_000;

/** The filters that mean something for a repair. */
export const REPAIR_FILTERS = ['q', 'node', 'namespace'];

/** Takes what the last load gave, if there was one. */
export async function load(previous, signal) {
  const filter = filters();
  const ofRepairs = {...Object.fromEntries(Object.entries(filter).filter(([name]) => REPAIR_FILTERS.includes(name))), digest: true};
  const page = (list, route, parameters) => getPage(route, parameters, pageOf(list), PAGE_SIZES[list], signal);
  const ids = opened('incident');
  const endedKeys = opened('ended');

  const answers = await Promise.all([
    get('summary', {}, signal),
    page('incidents', 'incidents', {...filter, worstFirst: true}),
    page('history', 'history', filter),
    page('repairs', 'actions', {...ofRepairs, exceptAction: 'labelNode'}),
    page('labels', 'actions', {...ofRepairs, action: 'labelNode'}),
    get('timeline', {}, signal),
    getAll('signals/caches', 'caches', {}, signal),
    getAll('signals/nodes', 'nodes', {health: ['unfit', 'degraded']}, signal),
    ...ids.map(id => getPage('findings', {...filter, incident: id}, pageOf(id), PAGE_SIZES.findings, signal)),
  ]);
  const [summary, incidents, history, repairs, labels, timeline, caches, unhealthy, ...findings] = answers;

  const unlisted = ids.filter(id => !incidents.incidents.some(incident => incident.id === id));
  const unlistedEnded = endedKeys.filter(key => !history.incidents.some(incident => endedKey(incident) === key));
  const [open, ended, nodeNames] = await Promise.all([
    lookUp('incidents', unlisted, signal),
    lookUp('history', [...unlisted, ...unlistedEnded.map(idOfEnded)], signal),
    loadNodeNames(previous?.nodeNames, summary.nodes, signal),
  ]);

  return {
    filter, summary, incidents, history, repairs, labels, timeline, nodeNames,
    caches: caches.caches,
    unhealthy: unhealthy.nodes,
    findings: new Map(ids.map((id, i) => [id, findings[i]])),
    // What the address names, but the lists' pages do not hold. It is null if it is not known at all.
    linked: new Map(unlisted.map(id => [id, [...open, ...ended].find(incident => incident.id === id) ?? justEnded(previous, id, summary.at)])),
    linkedEnded: new Map(unlistedEnded.map(key => [key, ended.find(incident => endedKey(incident) === key) ?? null])),
    blind: answers.find(answer => !answer.ready)?.blind,
  };
}

/** The history takes some seconds to learn of an end. Meanwhile the row that is being read stays. */
function justEnded(previous, id, now) {
  const last = previous?.linked.get(id) ?? previous?.incidents.incidents.find(incident => incident.id === id);
  // Under a filter, its example need not be the finding that its evidence is from.
  return last && (last.endedAt || last.matches === last.findings) ? {endedAt: now, endUnknown: !last.endedAt, ...last} : null;
}

const lookUp = async (route, id, signal) => (id.length ? (await get(route, {id}, signal)).incidents : []);

/** Only their names are needed, since health comes with every load. So a long list is fetched less often. */
async function loadNodeNames(known, total, signal) {
  if (total > MANY_NODES && known?.names.length === total && Date.now() - known.at < NODE_NAMES_MILLIS) return known;
  const {nodes} = await getAll('signals/nodes', 'nodes', {}, signal);
  return {names: nodes.map(node => node.name), at: Date.now()};
}
