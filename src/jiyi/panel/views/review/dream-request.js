// Ask the model for a dream, and show why none comes.

import { change } from '../../lib/changes.js'
import { html, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { ModelFailure } from '../settings/model-failure.js'

const WATCH_MS = 2000

export function DreamRequest() {
  const [hasAsked, setAsked] = useState(false)
  const standing = useReply('distillation', {}, WATCH_MS).data
  const isDreaming = standing?.dream_wanted && standing.state === 'running'

  async function request() {
    await change('ask_for_dream')
    setAsked(true)
  }

  return html`
    <div class="toolbar">
      <${Button} disabled=${isDreaming} onClick=${request}>${t('dream_now')}<//>
      <span class="muted" role="status">${standing && progress(standing, hasAsked)}</span>
    </div>
    ${hasAsked && html`<${ModelFailure} ...${standing} />`}
  `
}

function progress({ dream_wanted, state, last_failure }, hasAsked) {
  if (dream_wanted) return `${t('dream_wanted')} ${t(`distill_${state}`)}`
  return hasAsked && !last_failure && t('dream_over')
}
