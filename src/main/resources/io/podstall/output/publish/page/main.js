// Polls the API, and turns what the reader does into addresses.

import {filters, withFilters, withToggled} from './address.js';
import {Refused, signIn, signOut} from './api.js';
import {byId, draw} from './dom.js';
import {showFilters} from './filters.js';
import {setNow} from './format.js';
import {showHistory, showIncidents} from './incidents.js';
import {load} from './load.js';
import {showNodes} from './nodes.js';
import {showCaches, showTimeline} from './panels.js';
import {afterScrolling, keepingPlace, restorePlace, savePlace} from './place.js';
import {showRepairs} from './repairs.js';
import {Overdue, showStatus} from './status.js';

const POLL_MILLIS = 2000;
const LIVE_MILLIS = 5000;
const TYPING_MILLIS = 200;

const search = byId('search');

/** The last whole load. A failure leaves it as it is. */
let data;
let loadedAt;
let failure;
let loading;
let pollTimer;
let typingTimer;
/** What to do once the present address has been loaded and drawn. */
let arrive = restorePlace;

function show() {
  keepingPlace(() => {
    showStatus(data, loadedAt, failure);
    byId('content').hidden = search.hidden = !data;
    if (!data) return;
    const live = !failure && !data.blind;
    setNow(data.summary.at);
    [showFilters, showIncidents, showHistory, showRepairs, showTimeline, showNodes, showCaches].forEach(part => part(data, live));
    // The answer to one search must not pass for the answer to another.
    const unapplied = failure && JSON.stringify(data.filter) !== JSON.stringify(filters());
    draw(byId('unapplied'), unapplied && 'This search or filter cannot be applied now. Below is what was loaded before it.');
  });
}

/** Begins again if a load is under way, since that one may be for another address. */
async function refresh() {
  clearTimeout(pollTimer);
  loading?.abort();
  loading = new AbortController();
  const {signal} = loading;
  const started = Date.now();
  try {
    const loaded = await load(data, signal);
    if (signal.aborted) return;
    // What took this long to come is no longer news.
    const late = Date.now() - started > LIVE_MILLIS;
    [data, loadedAt, failure] = late ? [loaded, started, new Overdue()] : [loaded, Date.now(), undefined];
  } catch (error) {
    if (signal.aborted) return;
    loading.abort();
    failure = error;
  }
  if (failure instanceof Refused) {
    askForToken();
    return;
  }
  pollTimer = setTimeout(refresh, POLL_MILLIS);
  show();
  if (!failure || failure instanceof Overdue) {
    arrive?.();
    arrive = undefined;
  }
}

function askForToken() {
  signOut();
  show();
  byId('token').focus();
  byId('token').select();
}

/** A cut connection can stay silent until its request times out, and a sleeping laptop makes no request at all. */
function checkAge() {
  if (data && !failure && Date.now() - loadedAt > LIVE_MILLIS) {
    failure = new Overdue();
    show();
  }
}

function navigate(href, then, state = null) {
  clearTimeout(typingTimer);
  if (state?.typing && history.state?.typing) {
    history.replaceState(state, '', href);
  } else if (href !== (location.hash || '#')) {
    savePlace();
    history.pushState(state, '', href);
  }
  addressChanged(then);
}

function addressChanged(then) {
  arrive = then;
  if (search.value.trim() !== (filters().q ?? '').trim()) search.value = filters().q ?? '';
  refresh();
}

/** After a turn of the page, reading goes on at the top of the list. */
function toTopOf(list) {
  const header = document.querySelector('header');
  if (list.getBoundingClientRect().top < header.offsetHeight) list.scrollIntoView();
  savePlace();
}

document.addEventListener('click', event => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const row = event.target.closest('summary')?.parentElement;
  const anchor = event.target.closest('a[href^="#"]');
  if (row) {
    event.preventDefault();
    navigate(withToggled(row.dataset.name, row.dataset.key), savePlace);
    show();
  } else if (anchor) {
    event.preventDefault();
    const list = anchor.closest('.pager')?.closest('details, section');
    navigate(anchor.getAttribute('href'), list ? () => toTopOf(list) : restorePlace);
  } else if (event.target.closest('a[href]')) {
    savePlace();
  }
});

byId('filters').addEventListener('change', ({target}) => navigate(withFilters({[target.name]: target.value}), savePlace));

// One search is one step back, however many keys it took.
search.addEventListener('input', () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => navigate(withFilters({q: search.value.trim()}), restorePlace, {typing: true}), TYPING_MILLIS);
});
search.addEventListener('blur', () => history.replaceState({...history.state, typing: false}, ''));

byId('sign-in').addEventListener('submit', event => {
  event.preventDefault();
  signIn(byId('token').value);
  byId('token').value = '';
  draw(byId('refusal'));
  refresh();
});

byId('sign-out').addEventListener('click', () => {
  signOut();
  location.reload();
});

addEventListener('popstate', () => {
  clearTimeout(typingTimer);
  addressChanged(restorePlace);
});
['online', 'offline'].forEach(type => addEventListener(type, () => failure instanceof Refused || refresh()));
document.addEventListener('visibilitychange', () => {
  checkAge();
  if (!document.hidden && !(failure instanceof Refused)) refresh();
});
afterScrolling(() => arrive || savePlace());
setInterval(checkAge, 250);

addressChanged(restorePlace);
