// The search box, which "/" leads to.

import { html, useEffect, useRef } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { Icon } from '../../ui/icon.js'

export function SearchBox({ query, onQuery }) {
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
