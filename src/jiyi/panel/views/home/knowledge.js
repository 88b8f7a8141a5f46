// The person card, and the anchors, balances and concerns beside it.

import { change } from '../../lib/changes.js'
import { amount } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Due, opened } from '../../record/parts.js'
import { Button } from '../../ui/button.js'
import { Card } from '../../ui/layout.js'
import { Loaded } from '../../ui/states.js'
import { toast } from '../../ui/toasts.js'
import { whoOwes } from '../notebook/debts.js'

const SHOWN = 5
const TRAITS = { identity: ['name', 'identity'], preference: ['preference'], rule: ['rule'] }

export function Person() {
  const traits = Object.entries(TRAITS).map(
    ([name, kinds]) => html`<${Traits} name=${name} kinds=${kinds} />`,
  )
  return html`
    <${Card} title=${t('person')} action=${seeAll('memories/facts', 'person')}>${traits}<//>
  `
}

function Traits({ name, kinds }) {
  const reply = useReply('browse', { kinds, limit: 8 })
  const chip = ({ record }) => html`
    <button class="chip" data-kind=${record.kind} onClick=${() => opened.set(record.id)}>
      ${record.text}
    </button>
  `
  const chips = ({ cards }) =>
    cards.length > 0 ? html`<div class="chips">${cards.map(chip)}</div>` : hint(name)
  return html`
    <div class="stack tight">
      <h3>${t(`person_${name}`)}</h3>
      <${Loaded} reply=${reply}>${chips}<//>
    </div>
  `
}

export function Anchors() {
  const reply = useReply('browse', { status: 'pinned', limit: SHOWN })
  const line = ({ record }) => html`<li key=${record.id}>${opener(record)}</li>`
  return html`
    <${Digest} name="anchors" path="memories/pinned" reply=${reply} of="cards" line=${line} />
  `
}

export function Concerns() {
  const reply = useReply('concerns', { states: ['open'], limit: SHOWN })
  const line = concern => html`
    <li key=${concern.id}>
      ${opener(concern)}
      <${Due} due=${concern.due} />
      <${Button}
        icon="check"
        tone="quiet"
        label=${t('mark_done')}
        onClick=${() => finish(concern)}
      />
    </li>
  `
  return html`
    <${Digest} name="concerns" path="review/concerns" reply=${reply} of="concerns" line=${line} />
  `
}

export function Balances() {
  const line = balance => html`
    <li>
      <span class="said">${whoOwes(balance)}</span>
      <strong>${amount(balance.amount, balance.unit)}</strong>
    </li>
  `
  const reply = useReply('ledger')
  return html`
    <${Digest} name="balances" path="notebook/ledger" reply=${reply} of="balances" line=${line} />
  `
}

/** A card with the first few lines of a list that has a page of its own. */
function Digest({ name, path, reply, of, line }) {
  const lines = ({ [of]: items }) =>
    items.length > 0 ? html`<ul class="lines">${items.slice(0, SHOWN).map(line)}</ul>` : hint(name)
  return html`
    <${Card} title=${t(name)} action=${seeAll(path, name)}>
      <${Loaded} reply=${reply}>${lines}<//>
    <//>
  `
}

async function finish({ id }) {
  await change('set_concern', { id, state: 'done' })
  toast(t('concern_done'), () => change('set_concern', { id, state: 'open' }))
}

function opener({ id, text }) {
  return html`<button class="said clamped" onClick=${() => opened.set(id)}>${text}</button>`
}

function seeAll(path, name) {
  return html`<a href="#/${path}">${t('see_all')}<span class="unseen">: ${t(name)}</span></a>`
}

function hint(name) {
  return html`<p class="muted">${t(`try_${name}`)}</p>`
}
