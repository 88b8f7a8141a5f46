// Distillation: how it stands, what it has cost today, and which model does it.

import { change } from '../../lib/changes.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { Card } from '../../ui/layout.js'
import { Loaded, Progress } from '../../ui/states.js'
import { ModelFailure } from './model-failure.js'
import { Options } from './options.js'

const WATCH_MS = 1500
const STALLED = ['no_model', 'capped']
const PACE = ['distill', 'distill_depth', 'distill_every', 'llm_daily_tokens']
const MODEL = ['llm_provider', 'llm_model', 'llm_url', 'llm_key']

export function Distillation() {
  return html`
    <${Loaded} reply=${useReply('distillation', {}, WATCH_MS)}>${standing}<//>
    <${Options} title=${t('distill_pace')} names=${PACE} />
    <${Options} title=${t('distill_model')} lead=${t('distill_model_lead')} names=${MODEL} />
  `
}

function standing({ state, waiting, tokens_today, daily_tokens, calls_today, ...trouble }) {
  const isAtWork = state === 'due' || state === 'running'
  const canStart = waiting > 0 && state !== 'off' && !isAtWork
  const action = html`
    <${Button} tone="primary" disabled=${!canStart} onClick=${distil}>${t('distill_now')}<//>
  `
  const spent = t('distill_spent', { tokens_today, daily_tokens, calls_today })
  const left = t('distill_waiting', { count: waiting })
  return html`
    <${Card} title=${t('distill_today')} lead=${t(`distill_${state}`)} action=${action}>
      <${Progress} label=${spent} share=${Math.min(1, tokens_today / Math.max(1, daily_tokens))} />
      ${isAtWork ? html`<${Progress} label=${left} />` : html`<p class="muted">${left}</p>`}
      <${ModelFailure} ...${trouble} />
    <//>
  `
}

async function distil() {
  const { state } = await change('distill')
  if (STALLED.includes(state)) throw new Error(t(`distill_${state}`))
}
