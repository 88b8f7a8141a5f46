// The recent memories as glass spheres: coloured by kind, and shelved by weight.

import { call } from '../../lib/api.js'
import { html } from '../../lib/preact.js'
import { useLoaded } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Kind, opened } from '../../record/parts.js'
import { Empty, Loaded } from '../../ui/states.js'

/** Each shelf, and the least weight that earns a place on it. */
const SHELVES = [
  ['lasting', 3.5],
  ['clear', 1.5],
  ['fading', 0],
]
const PER_SHELF = 8
const LONGEST_LABEL = 80

export function Shelves() {
  return html`
    <section class="card cabinet" aria-label=${t('shelves')}>
      <${Loaded} reply=${useLoaded(recent)}>${cabinet}<//>
    </section>
  `
}

/** Facts are asked for on their own, as talk would soon crowd them out. */
async function recent() {
  const replies = await Promise.all([
    call('browse', { kinds: ['fact'], limit: 6 * PER_SHELF }),
    call('browse', { limit: PER_SHELF }),
  ])
  const cards = replies.flatMap(reply => reply.cards)
  return [...new Map(cards.map(card => [card.record.id, card])).values()]
}

function cabinet(cards) {
  if (cards.length === 0) {
    return html`<${Empty} title=${t('home_empty')}><p>${t('home_empty_hint')}</p><//>`
  }
  const shelfOf = card => SHELVES.find(([, least]) => card.weight >= least)[0]
  const shelves = SHELVES.map(([name]) => [
    name,
    cards.filter(card => shelfOf(card) === name).slice(0, PER_SHELF),
  ]).filter(([, held]) => held.length > 0)
  const kinds = new Set(shelves.flatMap(([, held]) => held.map(card => card.record.kind)))
  return html`
    <div class="spread">
      <h2>${t('shelves')}</h2>
      <p class="meta">${[...kinds].sort().map(kind => html`<${Kind} kind=${kind} />`)}</p>
    </div>
    ${shelves.map(shelf)}
  `
}

function shelf([name, cards]) {
  return html`
    <div class="shelf" key=${name}>
      <h3>${t(`shelf_${name}`)}</h3>
      <ul>${cards.map(sphere)}</ul>
    </div>
  `
}

function sphere({ record, weight }, place) {
  return html`
    <li key=${record.id} style=${{ '--weight': weight, '--place': place }}>
      <button class="sphere" onClick=${() => opened.set(record.id)}>
        <span class="stand" data-kind=${record.kind}><span class="orb" /></span>
        <span class="unseen">${t(`kinds.${record.kind}`)}:</span>
        <span class="label">${[...record.text].slice(0, LONGEST_LABEL).join('')}</span>
      </button>
    </li>
  `
}
