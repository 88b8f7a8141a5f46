// All that forgetting would take.

import { number } from '../lib/format.js'
import { useObserved } from '../lib/observable.js'
import { html } from '../lib/preact.js'
import { t } from '../lib/words.js'
import { Tag } from '../ui/layout.js'
import { Meta } from './parts.js'

/** `shown` is an observable preview. */
export function Footprint({ shown }) {
  const { selected, along, counts } = useObserved(shown)
  return html`
    <p class="muted">${t('forget_warning')}</p>
    <div class="footprint stack" tabindex="0" role="group" aria-label=${t('forget_what')}>
      <${Records} records=${selected} />
      ${along.length > 0 && html`<h3>${t('forget_along')}</h3><${Records} records=${along} />`}
    </div>
    <p class="meta">${t('in_all')} <${KindCounts} counts=${counts} /></p>
  `
}

export function KindCounts({ counts }) {
  return Object.entries(counts).map(
    ([kind, count]) => html`<${Tag}>${t(`kinds.${kind}`)} × ${number(count)}<//>`,
  )
}

function Records({ records }) {
  // A proposal to forget has no words of its own.
  const item = record => html`
    <li class="record">
      <span class="said clamped">${record.text || t('proposal_forget')}</span>
      <${Meta} record=${record} />
    </li>
  `
  return html`<ul class="rows">${records.map(item)}</ul>`
}
