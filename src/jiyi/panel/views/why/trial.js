// Try a message: what the model would be given for it. Nothing is stored.

import { call } from '../../lib/api.js'
import { hostSettings } from '../../lib/host.js'
import { html, useState } from '../../lib/preact.js'
import { useLoaded } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { RecordButton } from '../../record/parts.js'
import { WorkspaceField } from '../../record/workspace-field.js'
import { Field, Form } from '../../ui/form.js'
import { Card, Tag } from '../../ui/layout.js'
import { Loaded } from '../../ui/states.js'

export function Trial() {
  const [tried, setTried] = useState()
  return html`
    <${Card} title=${t('trial')} lead=${t('trial_lead')}>
      <div class="one-line">
        <${Form} action=${t('trial_go')} submit=${setTried}>
          <${Field}
            name="text"
            label=${t('trial_text')}
            placeholder=${t('trial_example')}
            required
          />
          <${WorkspaceField} none=${t('no_workspace')} />
        <//>
      </div>
      <div class="stack" aria-live="polite">${tried && html`<${Outcome} tried=${tried} />`}</div>
    <//>
  `
}

function Outcome({ tried }) {
  const blocks = ({ recall, profile, bearing }) => {
    const inProfile = new Set(profile.items.map(item => item.id))
    const tag = html`<${Tag} tone="accent">${t('review.cause_profile')}<//>`
    const row = record => html`
      <li key=${record.id}>
        <${RecordButton} record=${record}>${inProfile.has(record.id) && tag}<//>
      </li>
    `
    const list = html`<ul class="rows">${bearing.map(row)}</ul>`
    return html`
      ${bearing.length > 0 ? list : html`<p class="muted">${t('trial_nothing')}</p>`}
      ${exactly('exact_recall', recall)} ${exactly('exact_profile', profile)}
    `
  }
  return html`<${Loaded} reply=${useLoaded(() => load(tried), JSON.stringify(tried))}>${blocks}<//>`
}

/** Recall leaves out what the profile holds, so it is asked again to learn which of that bears. */
async function load(tried) {
  const args = { ...tried, settings: await hostSettings() }
  const [{ recall, profile }, alone] = await Promise.all([
    call('recall', args),
    call('recall', { ...args, profile: false }),
  ])
  const repeated = alone.recall.items.filter(x => profile.items.some(item => item.id === x.id))
  return { recall, profile, bearing: [...repeated, ...recall.items] }
}

function exactly(key, { text }) {
  if (!text) return null
  return html`
    <details>
      <summary>${t(key, { characters: [...text].length })}</summary>
      <pre>${text}</pre>
    </details>
  `
}
