// The owner's feeds, and the items in them that bear on what Jiyi knows.

import { call } from '../../lib/api.js'
import { change } from '../../lib/changes.js'
import { html, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Time } from '../../record/parts.js'
import { Button } from '../../ui/button.js'
import { Field, Form } from '../../ui/form.js'
import { Card, Tag } from '../../ui/layout.js'
import { Loaded, Notice } from '../../ui/states.js'

export function Feed() {
  const page = ({ feeds }) => html`
    <${Addresses} feeds=${feeds} />
    ${feeds.length > 0 && html`<${Reader} />`}
  `
  return html`<${Loaded} reply=${useReply('feeds')}>${page}<//>`
}

function Addresses({ feeds }) {
  const line = ({ id, address }) => html`
    <li key=${id}>
      <span class="said">${address}</span>
      <${Button} tone="quiet" onClick=${() => change('remove_feed', { address: id })}>
        ${t('remove')}
      <//>
    </li>
  `
  return html`
    <${Card} title=${t('feeds')} lead=${t('feeds_lead')}>
      ${feeds.length > 0 && html`<ul class="lines">${feeds.map(line)}</ul>`}
      <div class="one-line" key=${feeds.length}>
        <${Form} action=${t('add_feed')} submit=${values => change('add_feed', values)}>
          <${Field}
            name="address"
            type="url"
            label=${t('feed_address')}
            placeholder="https://"
            required
          />
        <//>
      </div>
    <//>
  `
}

/** Feeds are fetched only when asked for, never because the panel is open. */
function Reader() {
  const [read, setRead] = useState()
  const fetchItems = async () => setRead(await call('feed', { refresh: Boolean(read) }))
  const action = html`<${Button} onClick=${fetchItems}>${t('read_feeds')}<//>`
  return html`
    <${Card} title=${t('feed_items')} lead=${t('feed_items_lead')} action=${action}>
      ${read && html`<${Items} ...${read} />`}
    <//>
  `
}

function Items({ items, feeds, days }) {
  const failures = feeds.filter(feed => feed.error)
  return html`
    ${failures.map(feed => html`<${Notice} tone="warning">${feed.address}: ${feed.error}<//>`)}
    ${items.length === 0 && html`<p class="muted">${t('no_feed_items', { days })}</p>`}
    <ul class="rows">${items.map(item)}</ul>
  `
}

function item({ title, summary, link, published, source, reasons }) {
  return html`
    <li class="record">
      <a class="said" href=${link} target="_blank" rel="noopener noreferrer">${title}</a>
      <span class="said clamped muted">${summary}</span>
      <span class="meta">
        <span>${source}</span>
        <${Time} at=${published} />
        ${reasons.map(reason => html`<${Tag} tone="accent">${reason.text}<//>`)}
      </span>
    </li>
  `
}
