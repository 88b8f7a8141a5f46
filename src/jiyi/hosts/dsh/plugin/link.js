// The connection to the kernel: made at start, and made again whenever it breaks.

import { hold, post, RequestError } from './http.js'
import { findKernel, launchKernel } from './launch.js'
import { Backoff, sleep } from './time.js'

const POLL_MS = 50
const START_TIMEOUT_MS = 60_000
const LONGEST_PAUSE_MS = 30_000
// A kernel that dies sooner is crashing, and its restarts keep slowing down.
const STABLE_MS = 10_000
// Our kernel gave way to another, which is about to answer or about to exit.
const LOCK_TAKEN = 'exit 3'

export class Link {
  #settings
  #runtime
  #warn
  #onConnect
  #connection
  #attaching
  #launch
  #failure
  /** Settles when the wait for a kernel is over, well or badly. Unset while none is expected. */
  #expected
  #cold = true
  #closed = false

  constructor(settings, runtime, warn) {
    this.#settings = settings
    this.#runtime = runtime
    this.#warn = warn
  }

  get connected() {
    return this.#connection !== undefined
  }

  get kernel() {
    return this.#connection?.kernel
  }

  /** How the last start failed, such as "exit 1" or "ENOENT", until a kernel is reached. */
  get failure() {
    return this.#failure
  }

  /** Stay connected until `close`, calling `onConnect` each time that a kernel is reached. */
  open(onConnect) {
    this.#onConnect = onConnect
    this.#expect()
    this.#supervise().catch(error => this.#warn('gave up on the kernel', error))
  }

  close() {
    this.#closed = true
    this.#runtime.close?.()
    this.#connection?.held.destroy()
  }

  /** Whether a kernel is there. Waits for one that is starting, but never starts one. */
  async ready() {
    if (await this.#attach()) return true
    await this.#expected?.promise
    return this.connected
  }

  /** Like `ready`, but rejects when no kernel is there. */
  async require() {
    if (!(await this.ready())) throw new RequestError('no kernel')
  }

  /** True once after a start, and once after the loss of a kernel that had been answering. */
  takeColdStart() {
    const cold = this.#cold
    this.#cold = false
    return cold
  }

  async post(path, body) {
    const connection = this.#connection
    if (!connection) throw new RequestError('no kernel')
    const reply = await post(connection.kernel, path, body)
    connection.answered = true
    return reply
  }

  async #supervise() {
    const backoff = new Backoff(LONGEST_PAUSE_MS)
    while (!this.#closed) {
      if (!(await this.#attach()) && this.#settings.autoStart) await this.#start()
      const connection = this.#connection
      if (connection) {
        await connection.lost
        if (performance.now() - connection.since >= STABLE_MS) backoff.reset()
      } else if (this.#launch?.ended !== LOCK_TAKEN) {
        this.#stopExpecting()
      }
      await sleep(backoff.next())
    }
  }

  async #start() {
    if (!this.#runtime.isReady) {
      this.#stopExpecting() // it takes minutes, so no turn waits
      await this.#runtime.prepare(this.#warn)
    }
    if (this.#closed || this.connected) return
    this.#expect()
    // One that is still starting is waited for again, so that stuck processes cannot pile up.
    if (!this.#launch || this.#launch.ended) {
      this.#launch = launchKernel(this.#runtime.python, this.#settings.home)
    }
    const launch = this.#launch
    const giveUpAt = performance.now() + START_TIMEOUT_MS
    while (!launch.ended && performance.now() < giveUpAt) {
      await sleep(POLL_MS)
      if (this.#closed || (await this.#attach())) return
    }
    if (launch.ended === LOCK_TAKEN) return
    this.#failure = launch.ended ?? 'timeout'
    this.#warn(`the kernel did not start (${this.#failure}); run "jiyi doctor"`)
  }

  /** Hold the kernel that kernel.json names, if it answers. Callers share one attempt. */
  async #attach() {
    if (!this.connected && !this.#closed) {
      this.#attaching ??= this.#hold().finally(() => {
        this.#attaching = undefined
      })
      await this.#attaching
    }
    return this.connected
  }

  async #hold() {
    const kernel = findKernel(this.#settings.home)
    const held = kernel && (await hold(kernel).catch(() => undefined))
    if (this.#closed) held?.destroy()
    if (!held || held.destroyed) return
    const lost = new Promise(resolve => held.once('close', resolve)).then(() => this.#lose())
    this.#connection = { kernel, held, lost, since: performance.now(), answered: false }
    this.#failure = undefined
    this.#stopExpecting()
    this.#onConnect()
  }

  #lose() {
    const { answered } = this.#connection
    this.#connection = undefined
    if (this.#closed) return
    this.#warn('the kernel has stopped')
    if (answered && this.#settings.autoStart && this.#runtime.isReady) {
      this.#cold = true
      this.#expect()
    }
  }

  #expect() {
    this.#expected ??= Promise.withResolvers()
  }

  #stopExpecting() {
    this.#expected?.resolve()
    this.#expected = undefined
  }
}
