// Text with a button that copies it.

import {el, having} from './dom.js';

const CONFIRM_MILLIS = 2000;

const confirmation = having({role: 'status'}, el('div.toast'));
document.body.append(confirmation);
let timer;

/** It copies the element before it. */
export const copyButton = label => having({type: 'button', 'aria-label': `Copy ${label}`}, el('button.copy', 'Copy'));

export const copyable = text => el('span.copyable', el('code', text), copyButton(text));

/** Text in which `commands` can be copied. */
export const withCommands = text => text.split('`').map((part, i) => (i % 2 ? copyable(part) : part));

async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent.trimEnd());
    return true;
  } catch {
    // Over plain HTTP, only localhost has the clipboard API.
    getSelection().selectAllChildren(source);
    return document.execCommand('copy');
  }
}

document.addEventListener('click', async ({target}) => {
  if (!target.matches('button.copy')) return;
  confirmation.textContent = (await copy(target.previousElementSibling)) ? 'Copied' : 'Selected: copy it with the keyboard';
  clearTimeout(timer);
  timer = setTimeout(() => confirmation.replaceChildren(), CONFIRM_MILLIS);
});
