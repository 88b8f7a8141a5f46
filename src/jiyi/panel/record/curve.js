// The forgetting curve: a record's weight so far, and what becomes of it if it is not said again.

import { ago, day, number } from '../lib/format.js'
import { html } from '../lib/preact.js'
import { t } from '../lib/words.js'
import { PINNED } from './parts.js'

const WIDTH = 400
const TOP = 10
const BOTTOM = 110

export function Curve({ curve: { points, uses, last_used }, kind }) {
  const times = points.map(point => Date.parse(point.at))
  const [start, end] = [times[0], times.at(-1)]
  const now = Math.max(start, Date.now())
  const x = time => (WIDTH * (time - start)) / (end - start)
  const y = weight => BOTTOM - ((BOTTOM - TOP) * weight) / PINNED
  const path = pairs => pairs.map(([time, weight]) => `${x(time)},${y(weight)}`).join(' ')

  const pairs = points.map((point, place) => [times[place], point.weight])
  const ahead = pairs.filter(([time]) => time > now)
  // The next point, as the last one may be from before the importance was changed.
  const today = [now, ahead[0][1]]
  const past = [...pairs.filter(([time]) => time <= now), today]
  const outlook = { now: round(today[1]), then: round(ahead.at(-1)[1]), day: day(end) }
  const summary = t(outlook.now === outlook.then ? 'curve_level' : 'curve_fading', outlook)
  return html`
    <figure class="curve" data-kind=${kind}>
      <svg viewBox="-6 0 ${WIDTH + 12} 130" role="img" aria-label=${t('curve')}>
        ${[0, 1, 2, 3, 4, 5].map(level => html`<path class="rule" d="M0 ${y(level)}H${WIDTH}" />`)}
        <polygon class="area" points=${path([[start, 0], ...past, ...ahead, [end, 0]])} />
        <polyline class="past" points=${path(past)} />
        <polyline class="ahead" points=${path([today, ...ahead])} />
        <circle cx=${x(now)} cy=${y(today[1])} r="4" />
        <text x="0" y="126">${day(start)}</text>
        <text x=${WIDTH} y="126" text-anchor="end">${day(end)}</text>
      </svg>
      <figcaption>
        ${summary} ${uses > 0 && t('curve_uses', { count: uses, when: ago(last_used) })}
      </figcaption>
    </figure>
  `
}

function round(weight) {
  return number(weight, { maximumFractionDigits: 1 })
}
