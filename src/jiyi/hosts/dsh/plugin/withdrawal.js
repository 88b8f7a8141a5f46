// Before each step: ask the kernel which of the visible messages and records have been forgotten,
// and take them out of what the model sees.

import { chunks } from './limits.js'
import { findTraces, takeOut } from './traces.js'

export class Withdrawal {
  #link
  #outbox
  #traceSession
  #warn
  /** By session: {asking, erased, archived, ancestors}. */
  #states = new WeakMap()

  constructor({ link, outbox, traceSession, warn }) {
    this.#link = link
    this.#outbox = outbox
    this.#traceSession = traceSession
    this.#warn = warn
  }

  /**
   * Returns by the deadline, with whether anything was gone. An answer that comes later is acted
   * on before the next step.
   */
  async before({ agent: { session }, step }, deadline) {
    const traces = findTraces(session)
    if (traces.length === 0) return false
    const state = this.#state(session)
    // A slow kernel is waited for once in a turn, not at each of its steps.
    const due = step === 1 || state.asking === 0
    if (due) await deadline.wait(this.#check(session, traces, deadline))
    const [erased, archived] = [state.erased, state.archived].map(keys => eventsOf(traces, keys))
    state.erased.clear()
    state.archived.clear()
    return erased.size + archived.size > 0 && takeOut(session, erased, archived)
  }

  #state(session) {
    if (!this.#states.has(session)) {
      this.#states.set(session, { asking: 0, erased: new Set(), archived: new Set() })
    }
    return this.#states.get(session)
  }

  async #check(session, traces, deadline) {
    const state = this.#state(session)
    state.asking++
    try {
      await this.#link.require()
      // The last reply may echo something forgotten, which the kernel sees only on its arrival.
      await deadline.wait(this.#outbox.sent(session.id), 1 / 2)
      const messages = await this.#messages(session, traces)
      const ids = [...new Set(traces.flatMap(trace => trace.ids))]
      for (const body of chunks({ messages, ids })) {
        const gone = await this.#link.post('/v1/withdrawn', body)
        for (const key of [...gone.refs, ...gone.ids]) state.erased.add(key)
        for (const key of gone.archived) state.archived.add(key)
      }
    } catch (error) {
      this.#warn('could not check for forgotten text', error)
    } finally {
      state.asking--
    }
  }

  /** A fork's log does not say in which ancestor a message was said, so each is asked about. */
  async #messages(session, traces) {
    const ancestors = session.inheritedEventCount ? await this.#ancestors(session) : []
    return traces
      .filter(({ ref }) => ref)
      .flatMap(({ seq, ref }) => {
        const owners = seq < session.inheritedEventCount ? ancestors : [session.id]
        return owners.map(owner => ({ session: owner, ref }))
      })
  }

  async #ancestors(session) {
    const state = this.#state(session)
    state.ancestors ??= await this.#traceSession(session.id)?.then(parentsIn, () => undefined)
    return state.ancestors ?? [session.header.parentSession]
  }
}

/** The numbers of the events that go with the traces of these messages and records. */
function eventsOf(traces, keys) {
  const gone = traces.filter(({ ref, ids }) => [ref, ...ids].some(key => keys.has(key)))
  const events = [...new Set(gone.map(({ takes }) => takes))].flat()
  return new Set(events.map(({ seq }) => seq))
}

function parentsIn({ target, ancestors }) {
  return [target, ...ancestors].map(({ header }) => header.parentSession).filter(Boolean)
}
