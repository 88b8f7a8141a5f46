// How long one step may wait for the kernel, over all its requests.

import { within } from './time.js'

export class Deadline {
  #link
  #settings
  #signal
  #endsAt
  /** Whether this is the long wait that follows a start. Known once the clock runs. */
  cold = false

  constructor(link, settings, signal) {
    this.#link = link
    this.#settings = settings
    this.#signal = signal
  }

  /** The milliseconds that remain. The clock starts at the first call. */
  left() {
    if (this.#endsAt === undefined) {
      const { deadlineMs, firstDeadlineMs } = this.#settings
      this.cold = this.#link.takeColdStart()
      this.#endsAt = performance.now() + Math.max(deadlineMs, this.cold ? firstDeadlineMs : 0)
    }
    return this.#endsAt - performance.now()
  }

  /** The result of `work`, or undefined once `share` of the remaining time has passed. */
  wait(work, share = 1) {
    return within(this.left() * share, work, this.#signal)
  }

  /** Run DSH's own `work`, which may be a whole compaction, with the clock stopped. */
  async excluding(work) {
    const began = performance.now()
    const result = await work()
    if (this.#endsAt !== undefined) this.#endsAt += performance.now() - began
    return result
  }
}
