// Before each step: hand what the user said to the kernel, and get the notes for the model.

import { randomUUID } from 'node:crypto'

import { RequestError } from './http.js'
import { fit } from './limits.js'
import { isoTime } from './time.js'
import * as transcript from './transcript.js'

// Of a cold start's deadline, this much is kept for the search that follows the encoder's load.
const SEARCH_RESERVE_MS = 1000

export class Recaller {
  #link
  #outbox
  #receipts
  #tools
  #settings
  #warn
  /** Sessions that have asked for their profile since their history last lost a part. */
  #asked = new WeakSet()

  constructor({ link, outbox, receipts, tools, settings, warn }) {
    this.#link = link
    this.#outbox = outbox
    this.#receipts = receipts
    this.#tools = tools
    this.#settings = settings
    this.#warn = warn
  }

  /** A compaction or a withdrawal may have taken the profile. */
  shortened(session) {
    this.#asked.delete(session)
  }

  /** The messages to add to a step whose new input is `input`. Returns by the deadline. */
  async notesFor({ agent: { session }, step }, input, deadline) {
    // DSH ends a turn that opens with no input; a note would make it call the model.
    if (step === 1 && input.length === 0) return []
    const subagent = transcript.isSubagent(session)
    if (!subagent && input.some(transcript.isConversation)) this.#outbox.mark(session)
    const said = subagent ? [] : input.filter(transcript.isSpeech)
    if (said.length === 0 && !this.#lacksProfile(session)) return []
    this.#asked.add(session)

    const job = { session, deadline, over: false, profile: [], recall: [], receipts: [] }
    const asking = this.#ask(job, said).catch(error => {
      this.#warn('no recall for this turn', error)
      if (said.length > 0) this.#outbox.deliver(session.id)
    })
    await deadline.wait(asking)
    job.over = true
    this.#receipts.expect(session, job.receipts)
    return [...job.profile, ...job.recall]
  }

  #lacksProfile(session) {
    return !this.#asked.has(session) && !transcript.given(session.deriveMessages()).profile
  }

  async #ask(job, said) {
    await this.#link.require()
    // What other conversations still owe may be just what this one asks about.
    await job.deadline.wait(this.#outbox.catchUp(), 1 / 2)
    await this.#outbox.inOrder(job.session.id, async () => {
      if (said.length === 0) await this.#askProfile(job)
      for (const message of said) await this.#askTurn(job, message)
    })
  }

  async #askTurn(job, message) {
    const { session, deadline } = job
    const zone = message.source.clientTimeZone
    const given = transcript.given([...session.deriveMessages(), ...job.profile, ...job.recall])
    const body = {
      ...transcript.record(session.header, message, transcript.takenUpAt(session), zone),
      seen: given.ids,
      visible_since: isoTime(transcript.visibleSince(session), zone),
      forked_from: transcript.forkedFrom(session),
      profile: !given.profile,
      wait_ms: deadline.cold ? Math.max(0, Math.floor(deadline.left() - SEARCH_RESERVE_MS)) : 0,
      settings: this.#settings.forKernel,
    }
    const reply = await this.#post(job, '/v1/turn', fit(body))
    this.#tools.follow(reply.switched_off)
    const profile = given.profile ? [] : transcript.notes('profile', reply.profile)
    const recall = transcript.notes('recall', reply.recall)
    job.profile.push(...profile)
    job.recall.push(...recall)
    const notes = [...profile, ...recall]
    if (reply.receipt) job.receipts.push(carried(reply.receipt, notes.length ? notes : [message]))
  }

  async #askProfile(job) {
    const { id, header } = job.session
    const subagent = transcript.isSubagent(job.session)
    const settings = this.#settings.forKernel
    const receipt = randomUUID()
    const body = { session: id, workspace: header.cwd, subagent, receipt, settings }
    const profile = await this.#post(job, '/v1/profile', body)
    job.profile.push(...transcript.notes('profile', profile))
    job.receipts.push(carried(receipt, job.profile))
  }

  #post(job, path, body) {
    // Nobody would read the answer; the outbox stores the message instead.
    if (job.over) throw new RequestError('deadline')
    return this.#link.post(path, body)
  }
}

function carried(receipt, messages) {
  return { receipt, carriers: messages.map(message => message.id) }
}
