// The private runtime of the npm package: a Python with Jiyi in it, in a folder of its own.
// Each version is built beside the last, and the link `current` moves once it is whole.

import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'

import { absolute, readObject } from '../files.js'
import { sleep } from '../time.js'
import { isOutdated, VERSION } from '../versions.js'
import { Claim } from './claim.js'
import { build, pythonIn, STAMP } from './environment.js'
import { describe } from './failure.js'

const POLL_MS = 250
const FIRST_PAUSE_MS = 5000
const LONGEST_PAUSE_MS = 15 * 60_000
const WINDOWS = process.platform === 'win32'
const LAUNCHER = WINDOWS
  ? '@"%~dp0..\\current\\Scripts\\python.exe" -P -m jiyi %*\r\n'
  : '#!/bin/sh\nexec "$(cd "$(dirname "$0")/.." && pwd)/current/bin/python" -P -m jiyi "$@"\n'
const LEFTOVER = /^(env-.+|uv-.+|cache|setup\.log)$/

export class PrivateRuntime {
  #folder = join(absolute(process.env.JIYI_CACHE || homedir()), '.jiyi-runtime')
  #current = join(this.#folder, 'current')
  #closed = false
  python = pythonIn(this.#current)
  /** How to type the `jiyi` command. */
  command = join(this.#folder, 'bin', WINDOWS ? 'jiyi.cmd' : 'jiyi')
  /** While it is set up, {step, share}. After a failure, {trouble, cause}. */
  progress

  /** A later version counts, so that an old plugin in one profile undoes nothing. */
  get isReady() {
    const stamp = readObject(join(this.#current, STAMP))
    return Boolean(stamp) && !isOutdated(stamp.version) && existsSync(stamp.interpreter)
  }

  /** Try until it is ready, or closed. Each try reads the user's mirrors afresh. */
  async prepare(warn) {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      if (await this.attempt()) return
      warn(`the set-up failed (${this.progress.trouble}: ${this.progress.cause})`)
      await sleep(pause)
    }
  }

  /** Set it up, or wait for the process that is doing so. False on a failure. */
  async attempt() {
    try {
      while (!this.#closed && !this.isReady) await this.#takeTurn()
      this.progress = undefined
      return true
    } catch (error) {
      this.progress = describe(error)
      return false
    }
  }

  close() {
    this.#closed = true
  }

  async #takeTurn() {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 })
    const claim = new Claim(this.#folder)
    if (!claim.take()) {
      this.progress = claim.progress ?? this.progress
      return sleep(POLL_MS)
    }
    try {
      if (!this.isReady) await this.#setUp(progress => claim.report((this.progress = progress)))
    } finally {
      claim.release()
    }
  }

  async #setUp(report) {
    const name = `env-${VERSION}`
    const environment = join(this.#folder, name)
    await build(this.#folder, environment, report)
    mkdirSync(join(this.#folder, 'bin'), { recursive: true })
    writeFileSync(this.command, LAUNCHER, { mode: 0o755 })
    await rm(this.#current, { force: true })
    // A junction needs no rights on Windows. Elsewhere the type is ignored.
    symlinkSync(environment, this.#current, 'junction')
    const leftovers = readdirSync(this.#folder).filter(each => LEFTOVER.test(each) && each !== name)
    // Windows keeps the files that an old kernel has open. They go with the next upgrade.
    const remove = each => rm(join(this.#folder, each), { recursive: true, force: true })
    await Promise.allSettled(leftovers.map(remove))
  }
}
