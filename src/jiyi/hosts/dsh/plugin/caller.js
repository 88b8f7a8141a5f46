// Requests whose answer somebody is waiting for: the model's tool calls and the owner's commands.

import { RequestError } from './http.js'
import { sleep, within } from './time.js'
import { describeAgent } from './transcript.js'

// An import or an export takes longer than recall, but a hung kernel must not hold up the turn.
const ANSWER_MS = 30_000
// Long enough for the link to learn that its kernel has died, and to wait for the next.
const RETRY_PAUSE_MS = 20

export class Caller {
  #link
  #outbox
  #settings

  constructor({ link, outbox, settings }) {
    this.#link = link
    this.#outbox = outbox
    this.#settings = settings
  }

  /**
   * Post `fields` for the conversation, once the kernel has all that was said in it. A request
   * with a `request_id` is safe to repeat, and gets a second try.
   */
  async call(path, fields, session, signal) {
    const body = { ...fields, agent: describeAgent(session), settings: this.#settings.forKernel }
    const attempt = () => this.#attempt(path, body, signal)
    return attempt().catch(async error => {
      if (!body.request_id || !isPassing(error)) throw error
      await sleep(RETRY_PAUSE_MS)
      return attempt()
    })
  }

  async #attempt(path, body, signal) {
    const patience = Math.max(this.#settings.firstDeadlineMs, this.#settings.deadlineMs)
    if (!(await within(patience, this.#link.ready(), signal))) throw new RequestError('no kernel')
    await within(patience, this.#outbox.flush(body.agent.session), signal)
    signal?.throwIfAborted()
    const reply = await within(ANSWER_MS, this.#link.post(path, body), signal)
    if (typeof reply?.text !== 'string') throw new RequestError('no answer')
    return reply
  }
}

/** Whether the connection broke, or the kernel said that it is unavailable for the moment. */
function isPassing(error) {
  return error instanceof RequestError ? error.status === 503 : error.name !== 'AbortError'
}
