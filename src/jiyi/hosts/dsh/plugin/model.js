// Lends DSH's own model to the kernel, which has no key. The kernel says what to ask, of which
// model and how often; the calls are made here, so they end when DSH does.

import { randomUUID } from 'node:crypto'

import { sleep } from './time.js'

const WITHOUT_KERNEL_MS = 2000
const AFTER_ERROR_MS = 30_000
const MOST_WORKSPACES = 100
// Thinking would be billed and thrown away. The names of efforts belong to each provider.
const DEEPSEEK = /^deepseek/

export class ModelLender {
  #link
  #settings
  #warn
  #workspaces = new Set()

  constructor({ link, settings, warn }) {
    this.#link = link
    this.#settings = settings.forKernel
    this.#warn = warn
  }

  /** A sealed folder's turns are distilled only by a DSH that has a conversation there. */
  noteConversation({ header }) {
    if (header.cwd) this.#workspaces.add(header.cwd)
  }

  /** Take jobs for as long as `ctx` has DSH's `llm` service. */
  serve(ctx) {
    const ending = new AbortController()
    ctx.effect(() => () => ending.abort())
    this.#takeJobs(ctx, ending.signal)
  }

  async #takeJobs(ctx, signal) {
    while (!signal.aborted) {
      const pause = await this.#takeJob(ctx, signal).catch(error => {
        this.#warn('could not take a job for the model', error)
        return error.status ? AFTER_ERROR_MS : WITHOUT_KERNEL_MS
      })
      await sleep(pause)
    }
  }

  /** Returns how long to wait before the next. */
  async #takeJob(ctx, signal) {
    if (!this.#link.connected) return WITHOUT_KERNEL_MS
    const workspaces = [...this.#workspaces].slice(-MOST_WORKSPACES)
    const next = await this.#link.post('/v1/next_job', { workspaces, settings: this.#settings })
    if (!next.job) return next.wait_ms ?? AFTER_ERROR_MS
    const answer = await ask(ctx, next.job, signal)
    if (!signal.aborted) await this.#link.post('/v1/finish_job', { id: next.job.id, answer })
    return 0
  }
}

async function ask(ctx, job, ending) {
  const late = AbortSignal.timeout(job.timeout_s * 1000)
  const answer = { text: '' }
  try {
    const signal = AbortSignal.any([ending, late])
    for await (const chunk of ctx.llm.stream({ ...requestFor(ctx, job), signal })) {
      if (chunk.type === 'text-delta') answer.text += chunk.text
      if (chunk.type === 'usage') answer.tokens = tokensIn(chunk.usage)
      if (chunk.type === 'finish') Object.assign(answer, failureIn(chunk.reason))
    }
  } catch {
    answer.failure = 'unreachable'
  }
  if (late.aborted) answer.failure = 'timeout'
  return { ...answer, text: answer.text.toWellFormed() }
}

function requestFor(ctx, job) {
  const usual = ctx.get('agentDefaultModel')?.currentSelection()
  const provider = job.provider ?? usual?.provider
  const content = [{ type: 'text', text: job.prompt }]
  return {
    provider,
    model: job.model ?? usual?.model,
    reasoningEffort: DEEPSEEK.test(provider) ? 'off' : undefined,
    system: job.system,
    messages: [{ id: randomUUID(), role: 'user', content, source: { kind: 'plugin:jiyi' } }],
    maxTokens: job.max_tokens,
  }
}

function tokensIn({ inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 }) {
  return inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens
}

function failureIn({ kind, failure }) {
  if (kind === 'max-tokens') return { failure: 'cut_off' }
  if (kind !== 'error' && kind !== 'aborted') return {}
  if (failure?.code === 'EMPTY_RESPONSE') return {}
  if (failure?.status === 429) {
    const seconds = Math.ceil((failure.providerRetryAfterMs ?? 0) / 1000)
    return { failure: 'rate_limited', retry_after_s: Math.min(seconds, 86_400) }
  }
  return { failure: failure?.status < 500 ? 'refused' : 'unreachable' }
}
