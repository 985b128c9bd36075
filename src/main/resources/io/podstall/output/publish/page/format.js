// How numbers, names and times are written.

import {el, having} from './dom.js';

export const number = value => value.toLocaleString('en');

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export const nameOf = subject => (subject.namespace ? `${subject.namespace}/${subject.name}` : subject.name);

export const toneOf = ({severity}) => (severity === 'info' ? 'warn' : 'bad');

export const joined = (items, separator) => items.filter(Boolean).flatMap((item, i) => (i ? [separator, item] : [item]));

const UNITS = [[86400, 'd'], [3600, 'h'], [60, 'm'], [1, 's']];

/** The two largest units, as in 1h50m. */
export function duration(millis) {
  const seconds = Math.max(0, Math.floor(millis / 1000));
  const largest = UNITS.findIndex(([size]) => seconds >= size || size === 1);
  const [[size, unit], [nextSize, nextUnit] = []] = UNITS.slice(largest);
  const rest = nextSize ? Math.floor((seconds % size) / nextSize) : 0;
  return `${Math.floor(seconds / size)}${unit}${rest ? rest + nextUnit : ''}`;
}

let serverNow = Date.now();

/** Ages run on the server's clock, since this browser's may be off. */
export function setNow(time) {
  serverNow = Date.parse(time);
}

export const age = (time, suffix = '') =>
  having({datetime: time, title: time}, el('time.muted', duration(serverNow - Date.parse(time)) + suffix));

const CLOCK = {hour: '2-digit', minute: '2-digit', hourCycle: 'h23'};

/** In this browser's zone, and with the date unless it is today. */
export function clockTime(time, details = {}) {
  const moment = new Date(time);
  const isToday = moment.toDateString() === new Date(serverNow).toDateString();
  const date = isToday ? {} : {month: 'short', day: 'numeric'};
  return having({datetime: time}, el('time', moment.toLocaleString('en', {...date, ...CLOCK, ...details})));
}

export const exactTime = time => clockTime(time, {second: '2-digit', timeZoneName: 'short'});

export const between = (from, to) => duration(Date.parse(to) - Date.parse(from));

export function outcome(verdict) {
  const tone = {Done: 'good', Undone: 'good', Failed: 'bad', Refused: 'warn'}[verdict.outcome] ?? '';
  return el(`span.pill.${tone}`, verdict.reason ? `${verdict.outcome}: ${verdict.reason}` : verdict.outcome);
}

/** A bar over a part of a track, each end a fraction from 0 to 1. */
export function track(from, to, tone) {
  const bar = el(`div.${tone}`);
  Object.assign(bar.style, {right: `${(1 - to) * 100}%`, width: `${(to - from) * 100}%`});
  return el('div.track', bar);
}
