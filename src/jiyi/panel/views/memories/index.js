// Every memory: search, filter, and act on one or on many.

import { html, useLayoutEffect, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { AddButton } from '../../record/actions.js'
import { Button } from '../../ui/button.js'
import { Page } from '../../ui/layout.js'
import { Empty, Loaded, NoMemories } from '../../ui/states.js'
import { asArguments, Filters, NO_FILTERS } from './filters.js'
import { List } from './list.js'
import { SearchBox } from './search-box.js'

const PAGE = 30
/** What a link to a section starts with. */
const PRESETS = {
  facts: { layer: 'fact' },
  messages: { layer: 'message' },
  pinned: { status: 'pinned' },
}

export default function Memories({ section }) {
  const [query, setQuery] = useState('')
  const [filters, setFilters] = useState({ ...NO_FILTERS, ...PRESETS[section] })
  const isFiltered = Object.entries(NO_FILTERS).some(([name, none]) => filters[name] !== none)
  const isNarrowed = query !== '' || isFiltered
  const clear = () => {
    setQuery('')
    setFilters(NO_FILTERS)
  }
  const nothing = isNarrowed ? html`<${NoMatches} onClear=${clear} />` : html`<${NoMemories} />`
  return html`
    <${Page} title=${t('nav_memories')} lead=${t('memories_lead')} action=${html`<${AddButton} />`}>
      <${SearchBox} query=${query} onQuery=${setQuery} />
      <${Filters} filters=${filters} onChange=${setFilters} />
      <${Results} sought=${{ query, ...asArguments(filters) }} nothing=${nothing} />
    <//>
  `
}

function Results({ sought, nothing }) {
  const listKey = JSON.stringify(sought)
  const [paging, setPaging] = useState({})
  const offset = paging.listKey === listKey ? paging.offset : 0
  const reply = useReply('browse', { ...sought, limit: PAGE, offset })
  const turnTo = offset => {
    setPaging({ listKey, offset })
    scrollTo(0, 0)
  }
  // As when all of the last page has been archived.
  const isPastEnd = offset > 0 && !reply.pending && reply.data?.cards.length === 0
  useLayoutEffect(() => {
    if (isPastEnd) turnTo(offset - PAGE)
  })

  const page = ({ cards, total }) => {
    if (cards.length === 0) return total ? null : nothing
    return html`
      <${List} cards=${cards} total=${total} listKey=${listKey + offset} />
      <${Pager} offset=${offset} shown=${cards.length} total=${total} onTurn=${turnTo} />
    `
  }
  return html`
    <div class="stack results" aria-busy=${reply.pending}>
      <${Loaded} reply=${reply}>${page}<//>
    </div>
  `
}

function NoMatches({ onClear }) {
  return html`
    <${Empty} icon="search" title=${t('nothing_found')}>
      <${Button} onClick=${onClear}>${t('clear_filters')}<//>
    <//>
  `
}

function Pager({ offset, shown, total, onTurn }) {
  const hasNext = total === null ? shown === PAGE : offset + shown < total
  if (offset === 0 && !hasNext) return null
  return html`
    <div class="spread">
      <${Button} disabled=${offset === 0} onClick=${() => onTurn(offset - PAGE)}>
        ${t('previous')}
      <//>
      <span class="muted">${t('page_number', { number: offset / PAGE + 1 })}</span>
      <${Button} disabled=${!hasNext} onClick=${() => onTurn(offset + PAGE)}>${t('next')}<//>
    </div>
  `
}
