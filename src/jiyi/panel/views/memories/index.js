// Every memory: search, filter, and act on one or on many.

import { html, useEffect, useRef, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { add } from '../../record/actions.js'
import { Button } from '../../ui/button.js'
import { Icon } from '../../ui/icon.js'
import { Page } from '../../ui/layout.js'
import { Empty, Loaded } from '../../ui/states.js'
import { asArguments, Filters, NO_FILTERS } from './filters.js'
import { List } from './list.js'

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
  const sought = { query, ...asArguments(filters) }
  const listKey = JSON.stringify(sought)
  const [paging, setPaging] = useState({})
  const offset = paging.listKey === listKey ? paging.offset : 0
  const reply = useReply('browse', { ...sought, limit: PAGE, offset })
  const turnTo = offset => {
    setPaging({ listKey, offset })
    scrollTo(0, 0)
  }
  const isNarrowed = listKey !== JSON.stringify({ query: '', ...asArguments(NO_FILTERS) })
  const clear = () => {
    setQuery('')
    setFilters(NO_FILTERS)
  }
  const results = ({ cards, total }) => html`
    ${
      cards.length > 0
        ? html`<${List} cards=${cards} total=${total} listKey=${listKey + offset} />`
        : html`<${Nothing} onClear=${isNarrowed && clear} />`
    }
    <${Pager} offset=${offset} shown=${cards.length} total=${total} onTurn=${turnTo} />
  `
  const action = html`<${Button} icon="add" tone="primary" onClick=${add}>${t('add')}<//>`
  return html`
    <${Page} title=${t('nav_memories')} lead=${t('memories_lead')} action=${action}>
      <${SearchBox} query=${query} onQuery=${setQuery} />
      <${Filters} filters=${filters} onChange=${setFilters} />
      <div class="stack results" aria-busy=${reply.pending}>
        <${Loaded} reply=${reply}>${results}<//>
      </div>
    <//>
  `
}

function SearchBox({ query, onQuery }) {
  const input = useRef()
  useEffect(() => {
    function onKeyDown(event) {
      if (event.key !== '/' || event.target.closest('input[type=search], dialog')) return
      event.preventDefault()
      input.current.focus()
    }
    addEventListener('keydown', onKeyDown)
    return () => removeEventListener('keydown', onKeyDown)
  }, [])
  useEffect(() => {
    if (query === '') input.current.value = ''
  }, [query])
  // Pinyin that is still being composed is not what is being looked for.
  const read = event => event.isComposing || onQuery(event.target.value)
  return html`
    <div class="search" role="search">
      <${Icon} name="search" />
      <input
        ref=${input}
        type="search"
        autocomplete="off"
        aria-label=${t('search')}
        placeholder=${t('search_hint')}
        onInput=${read}
        oncompositionend=${read}
      />
      <kbd aria-hidden="true">/</kbd>
    </div>
  `
}

function Nothing({ onClear }) {
  if (!onClear) return html`<${Empty} title=${t('home_empty')}><p>${t('home_empty_hint')}</p><//>`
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
