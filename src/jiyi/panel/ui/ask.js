// Ask before acting: a dialog with a question or some fields, and one button that goes ahead.

import { Observable, useObserved } from '../lib/observable.js'
import { html, useState } from '../lib/preact.js'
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
  return prompt && html`<${Prompt} ...${prompt} />`
}

function Prompt({ title, body, action, tone, submit, close }) {
  // What the kernel has begun goes on, so closing must not look as if it had called that off.
  const [isUnderWay, setUnderWay] = useState(false)
  const cancel = isUnderWay ? undefined : () => close()

  async function goAhead(values) {
    setUnderWay(true)
    try {
      close({ result: await submit(values) })
    } finally {
      setUnderWay(false)
    }
  }

  const back = html`
    <${Button}
      onClick=${cancel}
      aria-disabled=${isUnderWay}
      data-first=${tone === 'danger' || undefined}
    >
      ${t('cancel')}
    <//>
  `
  return html`
    <${Dialog} title=${title} onClose=${cancel}>
      <${Form} action=${action} tone=${tone} beside=${back} submit=${goAhead}>${body}<//>
    <//>
  `
}
