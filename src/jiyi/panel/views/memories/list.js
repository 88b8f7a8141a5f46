// One page of memories, and what can be done to those that are ticked.

import { folderName, number } from '../../lib/format.js'
import { html, useState } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import * as actions from '../../record/actions.js'
import { PINNED, RecordButton } from '../../record/parts.js'
import { Button } from '../../ui/button.js'
import { Icon } from '../../ui/icon.js'
import { Tag } from '../../ui/layout.js'

/** Ticks belong to `listKey`, so that nothing is acted on which is no longer in sight. */
export function List({ cards, total, listKey }) {
  const [ticks, setTicks] = useState({})
  const records = cards.map(card => card.record)
  const ticked = records.filter(record => ticks.listKey === listKey && ticks.ids.has(record.id))
  const tick = chosen => setTicks({ listKey, ids: new Set(chosen.map(record => record.id)) })
  const toggle = record =>
    tick(ticked.includes(record) ? ticked.filter(each => each !== record) : [...ticked, record])
  const isAll = ticked.length === records.length
  const row = card => html`
    <${Row}
      key=${card.record.id}
      card=${card}
      ticked=${ticked.includes(card.record)}
      onToggle=${() => toggle(card.record)}
    />
  `
  return html`
    <div class="card listing">
      <div class="listing-head">
        <input
          type="checkbox"
          aria-label=${t('select_all')}
          checked=${isAll}
          indeterminate=${ticked.length > 0 && !isAll}
          onChange=${() => tick(isAll ? [] : records)}
        />
        <span class="muted" role="status">${heading(cards, total, ticked.length)}</span>
        ${ticked.length > 0 && html`<${Bulk} records=${ticked} />`}
      </div>
      <ul class="rows">${cards.map(row)}</ul>
    </div>
  `
}

function heading(cards, total, ticked) {
  if (ticked > 0) return t('selected_count', { count: ticked })
  if (total !== null) return t('memories_count', { count: total })
  return t(cards.some(card => card.highlights.length > 0) ? 'best_matches' : 'closest_matches')
}

function Row({ card: { record, highlights, importance, weight, seal }, ticked, onToggle }) {
  const pinned = html`<span class="place"><${Icon} name="pin" />${t('status_pinned')}</span>`
  return html`
    <li data-ticked=${ticked}>
      <input
        type="checkbox"
        aria-label=${t('select', { text: record.text.slice(0, 60) })}
        checked=${ticked}
        onChange=${onToggle}
      />
      <${RecordButton} record=${record} highlights=${highlights}>
        ${importance === PINNED && pinned}
        ${seal && html`<${Tag} tone="warning">${t('stays_in', { name: folderName(seal) })}<//>`}
      <//>
      <span
        class="orb"
        data-kind=${record.kind}
        style=${{ '--weight': weight }}
        title=${t('weight', { weight: number(weight, { maximumFractionDigits: 1 }) })}
      />
    </li>
  `
}

function Bulk({ records }) {
  const ids = records.map(record => record.id)
  const isArchive = records.every(record => record.state === 'archived')
  const button = name => html`
    <${Button} icon=${name} onClick=${() => actions[name](ids)}>${t(name)}<//>
  `
  const names = isArchive ? ['restore', 'forget'] : ['pin', 'archive', 'forget']
  return html`<div class="toolbar">${names.map(button)}</div>`
}
