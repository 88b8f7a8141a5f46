// How a record is shown in lists.

import { ago, daysUntil, folderName, moment } from '../lib/format.js'
import { Observable } from '../lib/observable.js'
import { html } from '../lib/preact.js'
import { lookUp, t } from '../lib/words.js'
import { Icon } from '../ui/icon.js'
import { Tag } from '../ui/layout.js'

/** The id of the record whose details are open. */
export const opened = new Observable()

export const PINNED = 5

export function Kind({ kind }) {
  return html`<span class="kind" data-kind=${kind}>${t(`kinds.${kind}`)}</span>`
}

export function Time({ at }) {
  return html`<time datetime=${at} title=${moment(at)}>${ago(at)}</time>`
}

export function Place({ workspace }) {
  if (!workspace) return null
  return html`
    <span class="place" title=${workspace}><${Icon} name="folder" />${folderName(workspace)}</span>
  `
}

export function Due({ due }) {
  if (!due) return null
  const days = daysUntil(due)
  const tone = days < 0 ? 'danger' : days <= 1 ? 'warning' : undefined
  return html`<${Tag} tone=${tone}>${t(days < 0 ? 'was_due' : 'due', { when: ago(due) })}<//>`
}

export function speaker(by) {
  return lookUp(`by_${by}`) ?? by
}

export function Meta({ record, children }) {
  return html`
    <span class="meta">
      <${Kind} kind=${record.kind} />
      ${record.kind === 'message' && html`<span>${speaker(record.by)}</span>`}
      <${Time} at=${record.at} />
      <${Place} workspace=${record.workspace} />
      ${record.outdated && html`<${Tag}>${t('status_outdated')}<//>`}
      ${record.state === 'archived' && html`<${Tag}>${t('status_archived')}<//>`}
      ${children}
    </span>
  `
}

/** A record's words, which open its details. `children` join the line below them. */
export function RecordButton({ record, highlights = [], children }) {
  return html`
    <button class="record" onClick=${() => opened.set(record.id)}>
      <span class="said clamped">${highlighted(record.text, highlights)}</span>
      <${Meta} record=${record}>${children}<//>
    </button>
  `
}

export function RecordList({ records }) {
  const item = record => html`<li key=${record.id}><${RecordButton} record=${record} /></li>`
  return html`<ul class="rows">${records.map(item)}</ul>`
}

const LEAD_IN = 40

/** A long text starts shortly before its first match, or the few lines shown might hold none. */
function highlighted(text, spans) {
  if (spans.length === 0) return text
  // The kernel counts characters, where a string's indices count halves of an emoji.
  const characters = [...text]
  const cut = (start, end) => characters.slice(start, end).join('')
  let position = spans[0][0] > 2 * LEAD_IN ? spans[0][0] - LEAD_IN : 0
  const parts = [position > 0 && '…']
  for (const [start, end] of spans) {
    parts.push(cut(position, start), html`<mark>${cut(start, end)}</mark>`)
    position = end
  }
  return [...parts, cut(position)]
}
