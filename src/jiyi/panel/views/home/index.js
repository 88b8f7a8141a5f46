// Home: what Jiyi knows about the person, at a glance.

import { number } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { AddButton, FACT_KINDS } from '../../record/actions.js'
import { Page } from '../../ui/layout.js'
import { Activity } from './activity.js'
import { Anchors, Balances, Concerns, Person } from './knowledge.js'
import { Notices } from './notices.js'
import { Shelves } from './shelves.js'

export default function Home() {
  return html`
    <${Page} title=${t('home_title')} lead=${t('home_lead')} action=${html`<${AddButton} />`}>
      <${Notices} />
      <${Counts} />
      <${Shelves} />
      <div class="columns">
        <div class="stack"><${Person} /><${Activity} /></div>
        <div class="stack"><${Concerns} /><${Anchors} /><${Balances} /></div>
      </div>
    <//>
  `
}

function Counts() {
  const stats = useReply('stats').data
  const sum = kinds => stats && kinds.reduce((total, kind) => total + (stats.kinds[kind] ?? 0), 0)
  const counts = [
    ['facts', 'memories/facts', sum(FACT_KINDS)],
    ['messages', 'memories/messages', sum(['message'])],
    ['proposals', 'review', stats?.proposals],
    ['concerns', 'review/concerns', stats?.open_concerns],
  ]
  const tile = ([name, path, count]) => html`
    <a class="card tile" href="#/${path}">
      <strong>${count === undefined ? '–' : number(count)}</strong>
      <span>${t(`count_${name}`)}</span>
    </a>
  `
  return html`<div class="tiles">${counts.map(tile)}</div>`
}
