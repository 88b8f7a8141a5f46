// One turn: what was said, what the model was given for it, and why.

import { html, useState } from '../../lib/preact.js'
import { lookUp, t } from '../../lib/words.js'
import { Place, RecordButton, Time } from '../../record/parts.js'
import { Tag } from '../../ui/layout.js'

const MOST_UNFOLDED = 3

export function Receipt({ receipt, open }) {
  const { at, message, items, characters, tokens, delivery, level } = receipt
  // Only at first: a newer turn must not close what is being read.
  const [startsOpen] = useState(open)
  const profile = items.filter(item => item.cause === 'profile')
  const recalled = items.filter(item => item.cause !== 'profile')
  const size = html`
    <span>${t('given_size', { count: items.length, characters, tokens })}</span>
    <${Tag} tone=${delivery === 'delivered' ? 'good' : undefined}>${t(`delivery_${delivery}`)}<//>
  `
  return html`
    <details class="card turn" open=${startsOpen}>
      <summary>
        <span class="record">
          <span class="said clamped">
            ${message?.text ?? t(profile.length ? 'turn_start' : 'turn_unsaid')}
          </span>
          <span class="meta">
            <${Time} at=${at} />
            <${Place} workspace=${message?.workspace} />
            ${characters > 0 ? size : t('given_nothing')}
          </span>
        </span>
      </summary>
      <div class="stack tight">
        ${items.length === 0 && html`<p class="muted">${t('given_nothing_why')}</p>`}
        ${recalled.length > 0 && html`<h3>${t('given_recall')}</h3>${given(recalled)}`}
        ${profile.length > 0 && html`<${Profile} items=${profile} />`}
        ${level && level !== 'full' && html`<p class="muted">${t('profile_shortened')}</p>`}
      </div>
    </details>
  `
}

/** A long one is folded, as it is much the same in every conversation. */
function Profile({ items }) {
  return html`
    <details open=${items.length <= MOST_UNFOLDED}>
      <summary>${t('given_profile', { count: items.length })}</summary>
      ${given(items)}
    </details>
  `
}

function given(items) {
  const row = ({ cause, signals, record }) => {
    if (!record) return html`<li class="record muted">${t('since_forgotten')}</li>`
    return html`
      <li>
        <${RecordButton} record=${record}>
          ${cause !== 'profile' && html`<${Tag} tone="accent">${t(`review.cause_${cause}`)}<//>`}
          ${grounds(signals).map(words => html`<${Tag}>${words}<//>`)}
        <//>
      </li>
    `
  }
  return html`<ul class="rows">${items.map(row)}</ul>`
}

/** In plain words, the signals that spoke for a match. Several may share their words. */
function grounds(signals) {
  const helping = Object.entries(signals ?? {}).filter(([, part]) => part > 0)
  return [...new Set(helping.map(([name]) => lookUp(`signal_${name}`)).filter(Boolean))]
}
