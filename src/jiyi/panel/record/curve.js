// The forgetting curve: a record's weight so far, and what becomes of it if it is not said again.

import { ago, day, number } from '../lib/format.js'
import { html } from '../lib/preact.js'
import { t } from '../lib/words.js'
import { PINNED } from './parts.js'

const WIDTH = 400
const TOP = 10
const BOTTOM = 110
const LEVELS = [0, 1, 2, 3, 4, PINNED]

export function Curve({ curve: { points, today, uses, last_used }, kind }) {
  const [first, last] = [points[0], points.at(-1)]
  const outlook = { now: round(today.weight), then: round(last.weight), day: day(last.at) }
  const summary = t(outlook.now === outlook.then ? 'curve_level' : 'curve_fading', outlook)
  return html`
    <figure class="curve" data-kind=${kind}>
      <svg viewBox="-6 0 ${WIDTH + 12} 130" role="img" aria-label=${t('curve')}>
        ${LEVELS.map(level => html`<path class="rule" d="M0 ${y(level)}H${WIDTH}" />`)}
        <${Plot} points=${points} today=${today} />
        <text x="0" y="126">${day(first.at)}</text>
        <text x=${WIDTH} y="126" text-anchor="end">${day(last.at)}</text>
      </svg>
      <figcaption>
        ${summary} ${uses > 0 && t('curve_uses', { count: uses, when: ago(last_used) })}
      </figcaption>
    </figure>
  `
}

function Plot({ points, today }) {
  const [start, end] = [points[0], points.at(-1)].map(point => Date.parse(point.at))
  const x = point => (WIDTH * (Date.parse(point.at) - start)) / (end - start)
  const line = some => some.map(point => `${x(point)},${y(point.weight)}`).join(' ')
  const past = line([...points.filter(point => x(point) < x(today)), today])
  const ahead = line([today, ...points.filter(point => x(point) > x(today))])
  return html`
    <polygon class="area" points="0,${BOTTOM} ${past} ${ahead} ${WIDTH},${BOTTOM}" />
    <polyline class="past" points=${past} />
    <polyline class="ahead" points=${ahead} />
    <circle cx=${x(today)} cy=${y(today.weight)} r="4" />
  `
}

function y(weight) {
  return BOTTOM - ((BOTTOM - TOP) * weight) / PINNED
}

function round(weight) {
  return number(weight, { maximumFractionDigits: 1 })
}
