// Gets every marked turn to the kernel, each conversation in order. A turn's end and a replay
// take the same path: the turn is read from DSH's log and sent whole, and the kernel skips what
// it already has.

import { batches } from './limits.js'
import { readSummary } from './summaries.js'
import { Backoff } from './time.js'
import { readTurn, turnStart } from './transcript.js'

const LONGEST_PAUSE_MS = 60_000
// A log that cannot be read may belong to another DSH home, so its markers are kept for a while.
const READ_ATTEMPTS = 3
const UNREADABLE_KEPT_MS = 30 * 24 * 60 * 60 * 1000
// After this many internal errors in a row, the messages that cause them are set aside.
const SERVER_ERRORS = 4

export class Outbox {
  #link
  #markers
  #readSession
  #settings
  #warn
  /** By session id, while there is something to send: {id, live, turns, behind, tail, ...}. */
  #conversations = new Map()
  #backoff = new Backoff(LONGEST_PAUSE_MS)
  #retry
  #closed = false

  constructor({ link, markers, readSession, settings, warn }) {
    this.#link = link
    this.#markers = markers
    this.#readSession = readSession
    this.#settings = settings.forKernel
    this.#warn = warn
  }

  /** Remember that the turn under way in `session`, or a summary, has to reach the kernel. */
  mark(session, start = turnStart(session)) {
    const conversation = this.#conversation(session.id)
    conversation.live = session
    if (conversation.turns.some(turn => isStartOf(start, turn))) return
    conversation.turns.push(this.#markers.add(session.id, start))
  }

  /** Run `request` after everything that the session said before has been stored. */
  inOrder(id, request) {
    const conversation = this.#conversation(id)
    return this.#enqueue(conversation, async () => {
      await this.#flush(conversation)
      return request()
    })
  }

  /** Send the session's marked turns, the one under way included. Never rejects. */
  flush(id) {
    this.deliver(id)
    return this.sent(id)
  }

  /** Settles when the session's requests so far are over, well or badly. */
  sent(id) {
    return this.#conversations.get(id)?.tail
  }

  /** Send the session's marked turns, now or when the kernel is back. */
  deliver(id) {
    const conversation = this.#conversations.get(id)
    if (!conversation?.turns.length) return
    conversation.behind = true
    this.#send(conversation)
  }

  /** Send all that is owed, an earlier run's turns too. Never rejects. */
  async catchUp() {
    for (const marker of this.#markers.adopt()) {
      const conversation = this.#conversation(marker.session)
      conversation.turns.push(marker)
      conversation.behind = true
    }
    // One log at a time, however long the outage was.
    for (const conversation of [...this.#conversations.values()]) {
      await (conversation.behind ? this.#send(conversation) : conversation.sending)
    }
  }

  /** Settles when the requests queued so far are over. */
  idle() {
    return Promise.all([...this.#conversations.values()].map(({ tail }) => tail))
  }

  close() {
    this.#closed = true
    clearTimeout(this.#retry)
  }

  #conversation(id) {
    if (!this.#conversations.has(id)) {
      const troubles = { failedReads: 0, serverErrors: 0, setAside: new Set() }
      const tail = Promise.resolve()
      this.#conversations.set(id, { id, turns: [], behind: false, tail, ...troubles })
    }
    return this.#conversations.get(id)
  }

  #enqueue(conversation, work) {
    const result = conversation.tail.then(work)
    const release = () => {
      const finished = conversation.tail === tail && conversation.turns.length === 0
      if (finished) this.#conversations.delete(conversation.id)
    }
    const tail = result.then(release, release)
    conversation.tail = tail
    return result
  }

  #send(conversation) {
    if (!this.#link.connected) return undefined
    conversation.sending = this.#enqueue(conversation, () => this.#flush(conversation)).catch(
      error => this.#retryLater(error),
    )
    return conversation.sending
  }

  #retryLater(error) {
    if (this.#closed || this.#retry) return
    this.#warn('could not store a turn; it will be sent again', error)
    const retry = () => {
      this.#retry = undefined
      this.catchUp()
    }
    this.#retry = setTimeout(retry, this.#backoff.next()).unref()
  }

  async #flush(conversation) {
    if (!conversation.behind) return
    const log = await this.#log(conversation)
    if (!log) return
    // Cleared before sending: a turn that ends meanwhile sets it again.
    conversation.behind = false
    try {
      const turns = conversation.turns.toSorted((a, b) => a.seq - b.seq)
      const read = turns.map(turn => ({ turn, ...markedTurn(log, turn) }))
      const isSetAside = ({ ref }) => conversation.setAside.has(ref)
      const owed = read.flatMap(({ messages }) => messages).filter(message => !isSetAside(message))
      for (const batch of batches(owed)) await this.#ingest(conversation, batch)
      for (const { turn, messages, ended } of read) {
        if (ended) this.#settle(conversation, turn, { keepMarker: messages.some(isSetAside) })
      }
      conversation.serverErrors = 0
      this.#backoff.reset()
    } catch (error) {
      if (error.status === 500) conversation.serverErrors++
      conversation.behind = true
      throw error
    }
  }

  async #ingest(conversation, messages) {
    try {
      const reply = await this.#link.post('/v1/ingest', { messages, settings: this.#settings })
      for (const ref of reply.failed ?? []) conversation.setAside.add(ref)
    } catch (error) {
      const stuck = error.status === 500 && conversation.serverErrors >= SERVER_ERRORS
      if (!error.final && !stuck) throw error
      if (messages.length > 1) {
        for (const message of messages) await this.#ingest(conversation, [message])
        return
      }
      if (stuck) conversation.setAside.add(messages[0].ref)
      this.#warn('the kernel did not take a message', error)
    }
  }

  /** The session's log as {header, from(seq)}, or undefined when it cannot be read now. */
  async #log(conversation) {
    const { id, live } = conversation
    if (live) return { header: live.header, from: seq => live.snapshotEvents(seq) }
    if (conversation.failedReads >= READ_ATTEMPTS) return undefined
    try {
      const stored = await this.#readSession(id)
      return stored && { header: stored.session, from: seq => stored.events.slice(seq) }
    } catch (error) {
      conversation.failedReads++
      this.#warn('could not read a session for replay', error)
      const expired = conversation.turns.filter(turn => Date.now() - turn.time > UNREADABLE_KEPT_MS)
      for (const turn of expired) this.#settle(conversation, turn)
      return undefined
    }
  }

  /** Be done with a turn. A marker that is kept brings it back at DSH's next start. */
  #settle(conversation, turn, { keepMarker = false } = {}) {
    conversation.turns = conversation.turns.filter(other => other !== turn)
    if (!keepMarker) this.#markers.remove(turn)
  }
}

function markedTurn(log, turn) {
  const events = log.from(turn.seq)
  // DSH was killed before it saved the turn, and its place may have gone to another.
  if (!isStartOf(events[0], turn)) return { messages: [], ended: true }
  if (events[0].type === 'turn/start') return readTurn(log.header, events)
  const earlier = log.from(0).slice(0, turn.seq)
  return { messages: readSummary(log.header, events[0], earlier), ended: true }
}

function isStartOf(event, turn) {
  return event?.seq === turn.seq && event.time === turn.time
}
