// The encoder's state: its download with progress, and a way to try again.

import { change } from '../../lib/changes.js'
import { number } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { Notice, Progress } from '../../ui/states.js'

export function Encoder({ encoder: { state, detail, downloaded, wanted } }) {
  if (!wanted) return html`<${Notice}>${t('encoder_unwanted')}<//>`
  if (state === 'ready') return html`<${Notice}>${t('encoder_ready', { name: detail })}<//>`
  if (state === 'resting') return html`<${Notice}>${t('encoder_resting')}<//>`
  if (state === 'loading') {
    const percent = number(downloaded ?? 0, { style: 'percent' })
    const label = t(downloaded === null ? 'encoder_loading' : 'encoder_downloading', { percent })
    return html`<${Notice}><${Progress} label=${label} share=${downloaded} /><//>`
  }
  const retry = html`<${Button} onClick=${() => change('retry_encoder')}>${t('try_again')}<//>`
  return html`
    <${Notice} tone="warning" action=${retry}>
      <strong>${t('encoder_failed')}</strong>
      <small>${detail}</small>
    <//>
  `
}
