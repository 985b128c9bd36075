import {age, byId, count, draw, duration, el, nameOf, track} from './dom.js';
import {outcome, toneOf} from './incidents.js';

const WINDOWS = [10, 30, 60, 180, 360].map(minutes => minutes * 60_000);
const CACHE_TONES = {ready: 'good', incomplete: 'warn', failed: 'bad', wedged: 'bad'};

export function showTimeline({spans, at}) {
  const now = Date.parse(at);
  const oldest = Math.min(...spans.map(span => Date.parse(span.from)));
  const window = WINDOWS.find(length => now - length <= oldest) ?? WINDOWS.at(-1);
  const place = time => Math.max(0, Math.min(1, 1 - (now - Date.parse(time ?? at)) / window));
  const row = span => Object.assign(
    el('div.span',
      el(span.to ? 'span.muted' : 'span', span.cause, span.subjects > 1 && ` ×${span.subjects}`),
      track(place(span.from), place(span.to), span.to ? '' : toneOf(span))),
    {title: `${span.kind} ${span.cause}, from ${span.from} ${span.to ? `until ${span.to}` : 'and still open'}`});
  draw(byId('timeline'), [spans, at], () => spans.length
    ? [...spans.map(row), el('div.span', el('span'), el('div.line.muted', el('span', `${duration(window)} ago`), el('span', 'now')))]
    : el('p.muted', 'Nothing has been found lately.'));
}

export function showCaches(caches) {
  draw(byId('caches'), caches, () => (caches.length ? caches.map(cache) : el('p.empty', 'No kube-fledged ImageCache.')));
}

function cache({name, state, coverage, blocked, blockedNodes, causes}) {
  const tone = CACHE_TONES[state] ?? '';
  const known = coverage.ratio !== null;
  return el('div.row',
    el('div.line', el('code', name), el(`span.pill.${tone}`, state)),
    known && track(0, coverage.ratio, tone),
    el('p.muted', [
      known ? `${coverage.present} of ${coverage.present + coverage.missing} images in place` : 'Coverage is not known',
      blocked && `${count(blocked, 'node')} blocked (${blockedNodes.slice(0, 3).join(', ')}${blocked > 3 ? ', …' : ''})`,
      causes.join(', '),
    ].filter(Boolean).join(' · ')));
}

export function showActions(actions) {
  const row = action => el('div.row',
    el('div.line', el('span', el('b', action.action), ' ', el('code', nameOf(action.subject)), ' ', outcome(action)), age(action.at)),
    el('p.muted', action.detail));
  draw(byId('actions'), actions, () => (actions.length ? actions.map(row) : el('p.empty', 'No repairs attempted yet by this replica.')));
}
