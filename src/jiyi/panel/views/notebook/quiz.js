// How well the model has answered questions about what it should remember.

import { ago, number } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { opened, Time } from '../../record/parts.js'
import { Card, Tag } from '../../ui/layout.js'
import { Empty, Loaded } from '../../ui/states.js'

const TONES = { passed: 'good', close: 'warning', failed: 'danger' }

export function Quiz() {
  return html`<${Loaded} reply=${useReply('quiz_status', { limit: 50 })}>${standing}<//>`
}

function standing({ facts, due, answers, passed, levels, results }) {
  if (answers === 0) {
    return html`<${Empty} icon="why" title=${t('no_quiz')} hint=${t('no_quiz_hint')} />`
  }
  const figures = {
    answers: number(answers),
    passed: percent(passed / answers),
    due: number(due),
    facts: number(facts),
  }
  const tile = ([name, figure]) => html`
    <div class="card tile"><strong>${figure}</strong><span>${t(`quiz_${name}`)}</span></div>
  `
  const level = each => html`
    <li>
      <span>${t('quiz_interval', { count: each.days })}</span>
      <progress
        max=${facts}
        value=${each.facts}
        aria-label=${t('quiz_interval', { count: each.days })}
      />
      <span class="sum">${number(each.facts)}</span>
    </li>
  `
  return html`
    <div class="tiles">${Object.entries(figures).map(tile)}</div>
    <div class="columns">
      <${Card} title=${t('quiz_results')}><ul class="rows">${results.map(result)}</ul><//>
      <${Card} title=${t('quiz_levels')} lead=${t('quiz_levels_lead')}>
        <ul class="lines levels">${levels.map(level)}</ul>
      <//>
    </div>
  `
}

function result({ fact, text, score, outcome, at, due }) {
  return html`
    <li>
      <button class="record" onClick=${() => opened.set(fact)}>
        <span class="said clamped">${text}</span>
        <span class="meta">
          <${Tag} tone=${TONES[outcome]}>${t(`outcome_${outcome}`)} · ${percent(score)}<//>
          <${Time} at=${at} />
          <span>${t('quiz_next', { when: ago(due) })}</span>
        </span>
      </button>
    </li>
  `
}

function percent(share) {
  return number(share, { style: 'percent' })
}
