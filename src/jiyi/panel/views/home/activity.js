// How much was said on each day, and on which days Jiyi learned something.

import { day } from '../../lib/format.js'
import { html, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { Card } from '../../ui/layout.js'
import { Loaded } from '../../ui/states.js'

const SPANS = [30, 90, 365]
const MOST_BARS = 90
const WEEK = 7

export function Activity() {
  const [days, setDays] = useState(SPANS[0])
  const span = count => html`
    <${Button} aria-pressed=${count === days} onClick=${() => setDays(count)}>
      ${t(`span_${count}`)}
    <//>
  `
  const spans = html`<div class="segments">${SPANS.map(span)}</div>`
  return html`
    <${Card} title=${t('activity')} action=${spans}>
      <${Loaded} reply=${useReply('activity', { days })}>${chart}<//>
    <//>
  `
}

function chart({ days }) {
  const bars = days.length > MOST_BARS ? byWeek(days) : days
  const tallest = Math.max(1, ...bars.map(bar => bar.messages))
  const summary = t('activity_sum', sum(days))
  const column = bar => html`
    <span
      title="${day(bar.day)} · ${t('activity_sum', bar)}"
      data-learned=${bar.facts > 0}
      style=${{ '--share': bar.messages / tallest }}
    />
  `
  return html`
    <figure class="activity">
      <div role="img" aria-label=${summary}>${bars.map(column)}</div>
      <figcaption class="spread">
        <span>${summary}</span>
        <span class="legend">${t('activity_learned')}</span>
      </figcaption>
    </figure>
  `
}

function byWeek(days) {
  const weeks = []
  for (let end = days.length; end > 0; end -= WEEK) {
    weeks.unshift(sum(days.slice(Math.max(0, end - WEEK), end)))
  }
  return weeks
}

function sum(days) {
  const total = name => days.reduce((count, each) => count + each[name], 0)
  return { day: days[0].day, messages: total('messages'), facts: total('facts') }
}
