// The data folder, and the encoder that makes it searchable by meaning.

import { call } from '../../lib/api.js'
import { change } from '../../lib/changes.js'
import { number, size } from '../../lib/format.js'
import { useObserved } from '../../lib/observable.js'
import { html } from '../../lib/preact.js'
import { pulse } from '../../lib/pulse.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { Card, Terms } from '../../ui/layout.js'
import { Loaded, Notice } from '../../ui/states.js'
import { toast } from '../../ui/toasts.js'
import { Encoder } from './encoder.js'
import { Options } from './options.js'

export function Storage() {
  const encoder = useObserved(pulse)?.encoder
  const action = html`<${Button} onClick=${check}>${t('check_store')}<//>`
  return html`
    <${Card} title=${t('data_folder')} lead=${t('data_folder_lead')} action=${action}>
      <${Loaded} reply=${useReply('status')}>${details}<//>
    <//>
    <${Options}
      title=${t('encoder')}
      lead=${t('encoder_lead')}
      names=${['encoder', 'encoder_source']}
    >
      ${encoder && html`<${Encoder} encoder=${encoder} />`}
    <//>
  `
}

function details({ home, store_bytes, version, unembedded, set_aside, ...status }) {
  const entries = [
    [t('folder_path'), home],
    [t('store_size'), size(store_bytes)],
    [t('tokens_added'), t('tokens_added_value', status)],
    [t('still_to_index'), unembedded > 0 && number(unembedded)],
    [t('jiyi_version'), version],
  ]
  const failed = t('set_aside', { count: set_aside.length })
  const retry = html`<${Button} onClick=${() => change('retry')}>${t('try_again')}<//>`
  return html`
    <${Terms} entries=${entries} />
    ${set_aside.length > 0 && html`<${Notice} tone="warning" action=${retry}>${failed}<//>`}
  `
}

async function check() {
  const { damage } = await call('check')
  if (damage.length > 0) throw new Error(t('store_damaged', { cause: damage[0] }))
  toast(t('store_sound'))
}
