// The headline, and the notice that says why the page is not live.

import {Refused, Starting, isSignedIn} from './api.js';
import {byId, draw, el} from './dom.js';
import {count} from './format.js';

/** No answer has come for a while, though no request has failed yet. */
export class Overdue extends Error {}

function trouble(data, failure) {
  if (failure instanceof Refused) return {link: 'Signed out', headline: 'Sign in', reason: 'The API needs a token that may list findings.podstall.io'};
  if (failure instanceof Starting) return {link: 'Starting', headline: 'podstall has not seen the cluster yet', reason: failure.message};
  if (failure instanceof Overdue) return {link: 'Not live', headline: 'Waiting for podstall', reason: 'Its answer is overdue'};
  if (failure) return {link: 'Disconnected', headline: 'Disconnected from podstall', reason: `Trying again (${failure.message})`};
  return data.blind && {link: 'Blind', headline: 'podstall cannot see the cluster', reason: data.blind.join('; ')};
}

function news({summary: {incidents, findings, pods}, unhealthy}) {
  const among = `among ${count(pods, 'pod')}.`;
  if (incidents) return {tone: 'bad', headline: count(incidents, 'incident'), subline: `${count(findings, 'finding')} ${among}`};
  const unfit = unhealthy.filter(node => node.health === 'unfit').length;
  const nodes = unfit ? `${count(unfit, 'node')} unfit` : unhealthy.length && `${count(unhealthy.length, 'node')} degraded`;
  return {tone: nodes ? 'warn' : 'good', headline: nodes ? `No incident, but ${nodes}` : 'All is well', subline: `Nothing is stuck ${among}`};
}

/** The notice is in the header, which never scrolls away. */
export function showStatus(data, loadedAt, failure) {
  const problem = trouble(data, failure);
  const {tone, headline, subline} = problem ? {tone: 'warn', headline: problem.headline, subline: `${problem.reason}.`} : news(data);
  const asOf = data?.blind ? 'What is shown may be out of date.' : `What is shown is from ${new Date(loadedAt).toLocaleTimeString()}.`;
  byId('summary').className = `summary ${tone}`;
  byId('link').className = `pill ${problem ? 'bad' : 'good'}`;
  draw(byId('link'), problem?.link ?? 'Live');
  draw(byId('headline'), headline);
  draw(byId('subline'), subline);
  draw(byId('notice'), problem && data && el('p', el('b', `${headline}. `), asOf));
  byId('content').classList.toggle('stale', Boolean(problem));
  document.title = `${headline} · podstall`;

  const refused = failure instanceof Refused;
  byId('sign-in').hidden = !refused;
  byId('sign-out').hidden = !isSignedIn();
  draw(byId('refusal'), refused && failure.message && `That token was refused: ${failure.message}.`);
}
