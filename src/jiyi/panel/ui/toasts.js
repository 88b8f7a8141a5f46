// A passing word on what was done, with a way back where there is one.

import { Observable, useObserved } from '../lib/observable.js'
import { html } from '../lib/preact.js'
import { t } from '../lib/words.js'
import { Icon } from './icon.js'

const SHOWN_MS = 6000

const current = new Observable()
/** The open dialogs, topmost last. All else is inert, so the toast belongs in that one. */
export const layers = new Observable([])

let timer

export function toast(text, undo = undefined) {
  show({ text, undo })
  timer = setTimeout(show, SHOWN_MS)
}

/** It stays until it is closed, or something else is done. */
export function reportFailure(error) {
  show({ text: error.message, failed: true })
}

export function Toasts({ layer }) {
  const shown = useObserved(current)
  const isTopmost = useObserved(layers).at(-1) === layer
  return html`
    <div class="toasts" role="status">${isTopmost && shown && html`<${Toast} ...${shown} />`}</div>
  `
}

function Toast({ text, undo, failed }) {
  function takeBack() {
    show()
    undo().catch(reportFailure)
  }
  return html`
    <div class="toast" data-failed=${failed}>
      <${Icon} name=${failed ? 'warning' : 'check'} />
      <span>${text}</span>
      ${undo && html`<button onClick=${takeBack}>${t('undo')}</button>`}
      <button aria-label=${t('dismiss_toast')} onClick=${() => show()}>
        <${Icon} name="close" />
      </button>
    </div>
  `
}

function show(shown) {
  clearTimeout(timer)
  current.set(shown)
}
