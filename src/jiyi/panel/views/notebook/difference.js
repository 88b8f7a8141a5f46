// What changed between two texts, word by word, in Chinese too.

import { html, useMemo, useState } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { diffArrays } from '../../vendor/diff/diff/array.js'

/** Past this many changed words, the texts are simply shown one after the other. */
const MOST_EDITS = 1500

export function Difference({ before, after, open }) {
  const [isOpen, setOpen] = useState(open)
  const parts = useMemo(() => isOpen && changes(before, after), [isOpen, before, after])
  return html`
    <details open=${isOpen} onToggle=${event => setOpen(event.target.open)}>
      <summary>${t('what_changed')}</summary>
      ${isOpen && html`<p class="said difference">${parts}</p>`}
    </details>
  `
}

function changes(before, after) {
  const parts = diffArrays(words(before), words(after), { maxEditLength: MOST_EDITS })
  if (!parts) return html`<del>${before}</del><ins>${after}</ins>`
  return parts.map(({ value, added, removed }) => {
    const Mark = added ? 'ins' : removed ? 'del' : 'span'
    return html`<${Mark}>${value.join('')}<//>`
  })
}

/** Each with the spaces before it, which would otherwise match and cut a change into shreds. */
function words(text) {
  const segments = new Intl.Segmenter('zh', { granularity: 'word' }).segment(text)
  const found = []
  for (const { segment } of segments) {
    found.push(/^ +$/.test(found.at(-1)) ? found.pop() + segment : segment)
  }
  return found
}
