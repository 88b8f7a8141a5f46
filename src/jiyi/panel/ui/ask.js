// Ask before acting: a dialog with a question or some fields, and one button that goes ahead.

import { Observable, useObserved } from '../lib/observable.js'
import { html } from '../lib/preact.js'
import { t } from '../lib/words.js'
import { Button } from './button.js'
import { Dialog } from './dialog.js'
import { Form } from './form.js'

const current = new Observable()

/**
 * `submit` receives the values of the fields in `body`. If it fails, the dialog stays open with
 * what was typed. Resolves to {result} once it has succeeded, and to undefined if cancelled.
 */
export function ask({ title, body, action, tone = 'primary', submit }) {
  const answer = new Promise(close => current.set({ title, body, action, tone, submit, close }))
  return answer.finally(() => current.set(undefined))
}

export function Prompts() {
  const prompt = useObserved(current)
  if (!prompt) return null
  const { title, body, action, tone, submit, close } = prompt
  const cancel = () => close()
  const back = html`
    <${Button} onClick=${cancel} data-first=${tone === 'danger' || undefined}>${t('cancel')}<//>
  `
  return html`
    <${Dialog} title=${title} onClose=${cancel}>
      <${Form}
        action=${action}
        tone=${tone}
        beside=${back}
        submit=${async values => close({ result: await submit(values) })}
      >
        ${body}
      <//>
    <//>
  `
}
