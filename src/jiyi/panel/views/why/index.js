// "Why did it say that?": what each turn gave the model.

import { html, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { Page } from '../../ui/layout.js'
import { Empty, Loaded } from '../../ui/states.js'
import { Receipt } from './receipt.js'
import { Trial } from './trial.js'

const STEP = 20
const MOST = 100

export default function Why() {
  const [limit, setLimit] = useState(STEP)
  const more = html`<${Button} onClick=${() => setLimit(limit + STEP)}>${t('show_more')}<//>`
  const turns = ({ receipts }) => {
    if (receipts.length === 0) {
      return html`<${Empty} icon="why" title=${t('no_turns')} hint=${t('no_turns_hint')} />`
    }
    const newest = receipts.find(receipt => receipt.items.length > 0)
    const turn = each => html`<${Receipt} key=${each.id} receipt=${each} open=${each === newest} />`
    return html`${receipts.map(turn)}${receipts.length === limit && limit < MOST && more}`
  }
  return html`
    <${Page} title=${t('why_title')} lead=${t('why_lead')}>
      <${Trial} />
      <h2>${t('recent_turns')}</h2>
      <div class="stack tight">
        <${Loaded} reply=${useReply('receipts', { limit })}>${turns}<//>
      </div>
    <//>
  `
}
