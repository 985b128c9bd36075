// Adds to a runbook that the server has rendered: links to its main sections, and buttons that copy its commands.

import {copyButton} from './copy.js';
import {byId, draw, link} from './dom.js';

draw(byId('contents'), [...document.querySelectorAll('h2')].map(heading => link(`#${heading.id}`, heading.textContent)));

for (const block of document.querySelectorAll('pre')) {
  block.append(copyButton(block.textContent.trim()));
}
