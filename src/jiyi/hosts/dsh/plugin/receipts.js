// Tells the kernel that what it gave was delivered, once the model has answered a request that
// held it. Logging a note proves nothing: DSH logs it even when the request then fails.

export class Receipts {
  #link
  #warn
  /** By session: [{receipt, carriers}], with the ids of the messages that carry each. */
  #awaited = new WeakMap()
  #posting = Promise.resolve()

  constructor({ link, warn }) {
    this.#link = link
    this.#warn = warn
  }

  expect(session, given) {
    this.#awaited.set(session, [...(this.#awaited.get(session) ?? []), ...given])
  }

  /** The model has answered. A note that left the history before that was never delivered. */
  answered(session) {
    const awaited = this.#awaited.get(session)
    this.#awaited.delete(session)
    if (!awaited?.length) return
    const visible = new Set(session.deriveMessages().map(message => message.id))
    const delivered = awaited.filter(({ carriers }) => carriers.every(id => visible.has(id)))
    if (delivered.length === 0) return
    const receipts = delivered.map(({ receipt }) => receipt)
    this.#posting = this.#posting
      .then(() => this.#link.post('/v1/delivered', { receipts }))
      .catch(error => this.#warn('could not confirm a delivery', error))
  }

  /** Settles when the confirmations so far are over. */
  idle() {
    return this.#posting
  }
}
