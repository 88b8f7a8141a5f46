// Which of several processes sets the runtime up. Claims are numbered files, and the highest
// counts. One that is over is never reused, so of two that come to take its place only one can.

import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

import { isRunning, readObject } from '../files.js'

const NAME = /^claim-(\d+)\.json$/
const BEAT_MS = 500
// After this long without a beat, a living process with the owner's id is a namesake.
const SILENCE_MS = 60_000

export class Claim {
  #folder
  #path
  #timer
  /** What the owner last reported. */
  progress

  constructor(folder) {
    this.#folder = folder
  }

  /** False while another has it. */
  take() {
    const numbers = readdirSync(this.#folder).map(name => Number(NAME.exec(name)?.[1] ?? 0))
    const last = Math.max(0, ...numbers)
    if (this.#isHeld(this.#pathOf(last))) return false
    this.#path = this.#pathOf(last + 1)
    try {
      writeFileSync(this.#path, JSON.stringify({ pid: process.pid }), { flag: 'wx' })
    } catch (error) {
      if (error.code === 'EEXIST') return false
      throw error
    }
    rmSync(this.#pathOf(last - 1), { force: true })
    const beat = () => this.#write({ pid: process.pid, progress: this.progress })
    this.#timer = setInterval(beat, BEAT_MS).unref()
    return true
  }

  report(progress) {
    this.progress = progress
  }

  release() {
    clearInterval(this.#timer)
    this.#write({})
  }

  #pathOf(number) {
    return join(this.#folder, `claim-${number}.json`)
  }

  #isHeld(path) {
    const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
    if (Date.now() - written > SILENCE_MS) return false
    const claim = readObject(path)
    this.progress = claim?.progress
    return !claim || isRunning(claim.pid) // one that cannot be read is being written
  }

  #write(content) {
    try {
      writeFileSync(this.#path, JSON.stringify(content))
    } catch {
      // The set-up itself will fail on such a disk, and say why. The claim ends by its silence.
    }
  }
}
