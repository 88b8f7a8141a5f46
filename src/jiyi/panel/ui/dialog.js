// A modal dialog. The browser keeps the focus inside it, and gives it back afterwards.

import { html, useId, useLayoutEffect, useRef } from '../lib/preact.js'
import { t } from '../lib/words.js'
import { Button } from './button.js'
import { layers, Toasts } from './toasts.js'

/**
 * `look` is prompt, or drawer: that one also closes at a click beside it. Without `onClose` it
 * cannot be closed.
 */
export function Dialog({ title, look = 'prompt', onClose, children }) {
  const element = useRef()
  const id = useId()

  useLayoutEffect(() => {
    const dialog = element.current
    dialog.showModal()
    dialog.querySelector('[data-first]')?.focus()
    layers.set([...layers.value, id])
    return () => {
      dialog.close()
      layers.set(layers.value.filter(layer => layer !== id))
    }
  }, [])

  function onMouseDown(event) {
    if (look === 'drawer' && event.target === element.current) onClose()
  }

  // Not at `cancel`, which a browser lets a page refuse only once.
  function onKeyDown(event) {
    if (event.key === 'Escape' && !onClose) event.preventDefault()
  }

  return html`
    <dialog
      ref=${element}
      class=${look}
      aria-labelledby=${id}
      onCancel=${onClose}
      onKeyDown=${onKeyDown}
      onMouseDown=${onMouseDown}
    >
      <div class="sheet">
        <div class="spread">
          <h2 id=${id}>${title}</h2>
          <${Button}
            icon="close"
            tone="quiet"
            label=${t('close')}
            aria-disabled=${!onClose}
            onClick=${onClose}
          />
        </div>
        ${children}
      </div>
      <${Toasts} layer=${id} />
    </dialog>
  `
}
