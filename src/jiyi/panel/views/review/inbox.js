// Items to decide on, one after another: arrows or J and K move, and a digit chooses.

import { html, useLayoutEffect, useRef, useState } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { Place, Time } from '../../record/parts.js'
import { Button } from '../../ui/button.js'

const STEPS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }
const AT_A_TIME = 50

export function Inbox({ items }) {
  const list = useRef()
  const [shown, setShown] = useState(AT_A_TIME)
  // By id, so that an item arriving above it cannot take its keys. Once it is decided, the one
  // that moves up into its place follows.
  const [chosen, setChosen] = useState({ place: 0 })
  const found = items.findIndex(item => item.id === chosen.id)
  const current = found >= 0 ? found : Math.min(chosen.place, items.length - 1)
  const focus = (place, options) => list.current.children[place]?.focus(options)
  // Never away from DSH's own page, where the owner may be typing.
  const takeFocus = () => document.hasFocus() && focus(current, { preventScroll: true })

  useLayoutEffect(() => void takeFocus(), [])
  useLayoutEffect(() => {
    if (document.activeElement === document.body) takeFocus()
  })

  function onKeyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    if (event.key in STEPS) {
      event.preventDefault()
      focus(current + STEPS[event.key])
    } else if (/^[1-9]$/.test(event.key) && !event.repeat) {
      event.preventDefault()
      list.current.children[current].querySelectorAll('.choices button')[event.key - 1]?.click()
    }
  }

  const row = (item, place) => html`
    <${Item}
      key=${item.id}
      item=${item}
      isCurrent=${place === current}
      onFocus=${() => setChosen({ id: item.id, place })}
    />
  `
  const more = () => setShown(shown + AT_A_TIME)
  return html`
    <p class="muted keys">
      <kbd>↑</kbd><kbd>↓</kbd><span>${t('keys_move')}</span>
      <kbd>1</kbd><kbd>2</kbd><kbd>3</kbd><span>${t('keys_choose')}</span>
    </p>
    <ul class="stack inbox" ref=${list} onKeyDown=${onKeyDown}>
      ${items.slice(0, shown).map(row)}
    </ul>
    ${items.length > shown && html`<${Button} onClick=${more}>${t('show_more')}<//>`}
  `
}

function Item({ item, isCurrent, onFocus }) {
  const button = ({ label, run }, place) => html`
    <${Button} key=${label} tone=${place === 0 && isCurrent ? 'primary' : undefined} onClick=${run}>
      ${label}${isCurrent && html`<kbd aria-hidden="true">${place + 1}</kbd>`}
    <//>
  `
  return html`
    <li
      class="card stack tight"
      tabindex=${isCurrent ? 0 : -1}
      data-current=${isCurrent}
      onfocusin=${onFocus}
    >
      <div class="meta">
        <span class="kind" data-kind=${item.kind}>${item.sort}</span>
        <${Time} at=${item.at} />
        <${Place} workspace=${item.workspace} />
        ${item.tags}
      </div>
      <p class="said matter">${item.text}</p>
      ${item.details}
      <div class="toolbar choices">${item.choices.map(button)}</div>
    </li>
  `
}
