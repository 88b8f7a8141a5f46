// The recent memories as glass spheres: coloured by kind, and shelved by weight.

import { call } from '../../lib/api.js'
import { html } from '../../lib/preact.js'
import { useLoaded } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Kind, opened } from '../../record/parts.js'
import { Loaded, NoMemories } from '../../ui/states.js'

/** Each shelf, and the least weight that earns a place on it. */
const SHELVES = [
  { name: 'lasting', least: 3.5 },
  { name: 'clear', least: 1.5 },
  { name: 'fading', least: 0 },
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
  if (cards.length === 0) return html`<${NoMemories} />`
  const shelves = shelved(cards)
  const kinds = new Set(shelves.flatMap(({ held }) => held.map(card => card.record.kind)))
  return html`
    <div class="spread">
      <h2>${t('shelves')}</h2>
      <p class="meta">${[...kinds].sort().map(kind => html`<${Kind} kind=${kind} />`)}</p>
    </div>
    ${shelves.map(shelf)}
  `
}

/** The shelves that hold something. */
function shelved(cards) {
  const byShelf = Map.groupBy(cards, card => SHELVES.find(({ least }) => card.weight >= least))
  return SHELVES.filter(each => byShelf.has(each)).map(each => ({
    name: each.name,
    held: byShelf.get(each).slice(0, PER_SHELF),
  }))
}

function shelf({ name, held }) {
  return html`
    <div class="shelf" key=${name}>
      <h3>${t(`shelf_${name}`)}</h3>
      <ul>${held.map(sphere)}</ul>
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
