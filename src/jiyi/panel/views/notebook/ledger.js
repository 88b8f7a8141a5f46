// Who owes whom what, and the entries behind each balance.

import { amount, day } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { opened } from '../../record/parts.js'
import { Card, Tag } from '../../ui/layout.js'
import { Empty, Loaded } from '../../ui/states.js'
import { whoOwes } from './debts.js'

export function Ledger() {
  const cards = ({ balances }) => {
    if (balances.length === 0) {
      return html`<${Empty} icon="notebook" title=${t('no_balances')} hint=${t('try_balances')} />`
    }
    const openFirst = balances.toSorted((a, b) => !a.amount - !b.amount)
    return html`<div class="columns">${openFirst.map(card)}</div>`
  }
  return html`<${Loaded} reply=${useReply('ledger', { settled: true })}>${cards}<//>`
}

function card(balance) {
  const total = balance.amount
    ? html`<strong class="figure">${amount(balance.amount, balance.unit)}</strong>`
    : html`<${Tag} tone="good">${t('settled')}<//>`
  const entry = ({ at, move, change, source }) => html`
    <li>
      <button class="said" onClick=${() => opened.set(source)}>${t(`move_${move}`)}</button>
      <span class="muted">${day(at)}</span>
      <span class="sum">${change < 0 ? '−' : '+'}${amount(Math.abs(change), balance.unit)}</span>
    </li>
  `
  return html`
    <${Card} title=${whoOwes(balance)} action=${total}>
      <ul class="lines">${balance.entries.map(entry)}</ul>
    <//>
  `
}
