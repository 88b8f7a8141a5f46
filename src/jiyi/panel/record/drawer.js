// One record in full: what can be done to it, where it came from, and how it fades.

import { call } from '../lib/api.js'
import { change } from '../lib/changes.js'
import { DAY_MS, moment } from '../lib/format.js'
import { useObserved } from '../lib/observable.js'
import { html, useLayoutEffect, useRef } from '../lib/preact.js'
import { refresh } from '../lib/pulse.js'
import { useLoaded } from '../lib/replies.js'
import { t } from '../lib/words.js'
import { Button } from '../ui/button.js'
import { Dialog } from '../ui/dialog.js'
import { Loaded } from '../ui/states.js'
import * as actions from './actions.js'
import { Curve } from './curve.js'
import { Meta, opened, PINNED, RecordList, speaker } from './parts.js'

const CURVE_POINTS = 80
const LEAST_AHEAD_MS = 180 * DAY_MS
const LONGEST_HEADLINE = 160
const LEVELS = [1, 2, 3, 4, PINNED]

export function Drawer() {
  const id = useObserved(opened)
  if (!id) return null
  return html`
    <${Dialog} look="drawer" title=${t('details')} onClose=${() => opened.set(undefined)}>
      <${Details} key=${id} id=${id} />
    <//>
  `
}

function Details({ id }) {
  const reply = useLoaded(() => load(id), id)
  return html`<${Loaded} reply=${reply}>${data => html`<${Record} ...${data} />`}<//>`
}

async function load(id) {
  const [lineage, sofar] = await Promise.all([call('lineage', { id }), call('curve', { id })])
  const [first, today] = [sofar.points[0], sofar.points.at(-1)]
  // An old record is followed further ahead, so that its future has room in the plot.
  const age = Date.parse(today.at) - Date.parse(first.at)
  const at = new Date(Date.parse(today.at) + Math.max(age, LEAST_AHEAD_MS))
  const curve = await call('curve', { id, points: CURVE_POINTS, at })
  return { ...lineage, curve: { ...curve, today } }
}

function Record({ record, evidence, versions, derived, curve }) {
  const sources = evidence.filter(each => each.message !== record.id)
  const others = versions.filter(each => each.id !== record.id).reverse()
  const holds = record.state === 'active' && !record.outdated
  return html`
    <${Portrayal} record=${record} />
    <${Actions} record=${record} holds=${holds} pinned=${curve.importance === PINNED} />
    <${Part} title=${t('source_words')} shown=${sources.length > 0}>${sources.map(quotation)}<//>
    <${Part} title=${t('curve')} shown=${holds}>
      <${Curve} curve=${curve} kind=${record.kind} />
      <${Importance} id=${record.id} importance=${curve.importance} />
    <//>
    <${Part} title=${t('other_versions')} shown=${others.length > 0}>
      <${RecordList} records=${others} />
    <//>
    <${Part} title=${t('derived')} shown=${derived.length > 0}>
      <${RecordList} records=${derived} />
    <//>
  `
}

function Portrayal({ record }) {
  const words = useRef()
  const isLong = record.text.length > LONGEST_HEADLINE
  // The link that led here from another record has gone, and the focus with it.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) words.current.focus()
  }, [])
  return html`
    <div class="portrayal">
      <span class="orb" data-kind=${record.kind} />
      <div class="stack tight">
        <p class="said" ref=${words} data-long=${isLong} tabindex=${isLong ? 0 : -1}>
          ${record.text}
        </p>
        <${Meta} record=${record} />
      </div>
    </div>
  `
}

function Part({ title, shown, children }) {
  return shown && html`<section class="stack tight"><h3>${title}</h3>${children}</section>`
}

function quotation({ message, words, by, at }) {
  return html`
    <button class="record quotation" onClick=${() => opened.set(message)}>
      <span class="said clamped">${words}</span>
      <span class="meta"><span>${speaker(by)}</span>${moment(at)}</span>
    </button>
  `
}

function Actions({ record, holds, pinned }) {
  const { id, kind, state } = record
  const editable = holds && [...actions.FACT_KINDS, 'message'].includes(kind)
  const edit = async () => opened.set((await actions.edit(record)) ?? id)
  const pin = () => (pinned ? change('unmark', { id }) : actions.pin([id]))
  const shelving = state === 'archived' ? 'restore' : 'archive'
  const erase = args => call('forget', args).then(leave)
  return html`
    <div class="toolbar">
      ${editable && html`<${Button} icon="edit" onClick=${edit}>${t('edit')}<//>`}
      ${holds && html`<${Button} icon="pin" onClick=${pin}>${t(pinned ? 'unpin' : 'pin')}<//>`}
      <${Button} icon=${shelving} onClick=${() => actions[shelving]([id])}>${t(shelving)}<//>
      <${Button} icon="forget" onClick=${() => actions.forget([id], erase)}>${t('forget')}<//>
    </div>
  `
}

/** Close first, or the drawer would ask for the record that has just gone. */
function leave() {
  opened.set(undefined)
  return refresh()
}

function Importance({ id, importance }) {
  const level = value => html`
    <${Button}
      aria-pressed=${value === importance}
      onClick=${() => change('mark', { id, importance: value })}
    >
      ${t(`importance_${value}`)}
    <//>
  `
  return html`
    <div class="segments" role="group" aria-label=${t('importance')}>${LEVELS.map(level)}</div>
  `
}
