// Decide on many proposals at once, as after an import. Only those that add a fact are included.

import { change } from '../../lib/changes.js'
import { html } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { ask } from '../../ui/ask.js'
import { Button } from '../../ui/button.js'

const FEWEST = 3

export function Bulk({ items }) {
  const additions = items.filter(item => item.action === 'remember' && item.state === 'unconfirmed')
  if (additions.length < FEWEST) return null
  const button = operation => html`
    <${Button} onClick=${() => decideAll(operation, additions)}>
      ${t(`${operation}_all`, { count: additions.length })}
    <//>
  `
  return html`<div class="toolbar">${['approve', 'reject'].map(button)}</div>`
}

function decideAll(operation, proposals) {
  const title = t(`${operation}_all`, { count: proposals.length })
  const body = html`
    <div class="footprint" tabindex="0" role="group" aria-label=${title}>
      <ul class="rows">
        ${proposals.map(each => html`<li class="record said">${each.text}</li>`)}
      </ul>
    </div>
  `
  const submit = () => change(operation, { ids: proposals.map(each => each.id) })
  return ask({ title, body, action: t(operation), submit })
}
