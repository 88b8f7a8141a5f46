// Ask the model for a dream, and show why none comes.

import { change } from '../../lib/changes.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'

const WATCH_MS = 2000

export function DreamRequest() {
  const standing = useReply('distillation', {}, WATCH_MS).data
  const isWanted = standing?.dream_wanted
  return html`
    <div class="toolbar">
      <${Button} disabled=${isWanted} onClick=${() => change('ask_for_dream')}>${t('dream_now')}<//>
      <span class="muted" role="status">
        ${isWanted && `${t('dream_wanted')} ${t(`distill_${standing.state}`)}`}
      </span>
    </div>
  `
}
