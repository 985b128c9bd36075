// The timeline and the image caches, which always show the whole cluster.

import {only} from './address.js';
import {byId, draw, el, having, keyed, link} from './dom.js';
import {nodeLink} from './finding.js';
import {count, duration, joined, number, toneOf, track} from './format.js';
import {empty} from './lists.js';

const WINDOWS = [10, 30, 60, 180, 360].map(minutes => minutes * 60_000);
const CACHE_TONES = {ready: 'good', incomplete: 'warn', failed: 'bad', wedged: 'bad'};
const MAX_BLOCKED_NAMED = 3;

export function showTimeline({timeline: {spans, at}}, live) {
  const now = Date.parse(at);
  const oldest = Math.min(...spans.map(span => Date.parse(span.from)));
  const window = WINDOWS.find(length => now - length <= oldest) ?? WINDOWS.at(-1);
  const place = time => Math.max(0, Math.min(1, 1 - (now - Date.parse(time ?? at)) / window));
  const row = span => having(
    {title: `${span.kind} ${span.cause}, from ${span.from} ${span.to ? `until ${span.to}` : 'and still open'}`},
    keyed(`${span.kind} ${span.cause} ${span.to}`, el('div.span',
      link(only({kind: span.kind, cause: span.cause}), span.cause, span.subjects > 1 && ` ×${number(span.subjects)}`),
      track(place(span.from), place(span.to), span.to ? '' : toneOf(span)))));
  draw(byId('timeline'), spans.length
    ? [spans.map(row), el('div.span', el('span'), el('div.line.muted', el('span', `${duration(window)} ago`), el('span', live ? 'now' : 'then')))]
    : empty(live, 'Nothing has been found lately.'));
}

export function showCaches({caches}, live) {
  draw(byId('caches'), caches.length ? caches.map(cache) : empty(live, 'No kube-fledged ImageCache.'));
}

function cache({name, state, coverage, blocked, blockedNodes, causes}) {
  const tone = CACHE_TONES[state] ?? '';
  const known = coverage.ratio !== null;
  const wanted = coverage.present + coverage.missing + coverage.unknown;
  const nodes = joined(blockedNodes.slice(0, MAX_BLOCKED_NAMED).map(nodeLink), ', ');
  return keyed(name, el('div.row',
    el('div.line', having({title: 'Show its incidents'}, link(only({cache: name}), el('code', name))), el(`span.pill.${tone}`, state)),
    known && track(0, coverage.present / wanted, tone),
    el('p.muted', joined([
      known ? `${coverage.present} of ${wanted} images in place` : 'Coverage is not known',
      known && coverage.unknown > 0 && `${coverage.unknown} not known, as their nodes list only some images`,
      blocked > 0 && [`${count(blocked, 'node')} blocked (`, nodes, blocked > MAX_BLOCKED_NAMED && ', …', ')'],
      causes.length > 0 && link(only({cache: name}), causes.join(', ')),
    ], ' · '))));
}
