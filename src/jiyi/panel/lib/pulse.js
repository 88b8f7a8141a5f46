// Keeps the panel current. Asking also renews the lease that keeps the kernel running.

import { call } from './api.js'
import { Observable } from './observable.js'

const BUSY_MS = 1000
const SHOWN_MS = 4000
const HIDDEN_MS = 60_000

export const pulse = new Observable()
/** Why the kernel cannot be used, as {kind, message}. */
export const outage = new Observable()
/** Grows whenever what is on the screen may be out of date. */
export const generation = new Observable(0)

let timer

export function watchKernel() {
  document.addEventListener('visibilitychange', () => beat())
  beat()
}

/** Read everything again, after a change that this page has made. */
export function refresh() {
  return beat({ changed: true })
}

async function beat({ changed = false } = {}) {
  try {
    const now = await call('pulse')
    const moved = pulse.value && pulse.value.revision !== now.revision
    if (changed || moved || outage.value) generation.set(generation.value + 1)
    pulse.set(now)
    outage.set(undefined)
  } catch (error) {
    outage.set({ kind: error.outage ?? 'failing', message: error.message })
  }
  clearTimeout(timer)
  timer = setTimeout(beat, pause())
}

function pause() {
  if (document.hidden) return HIDDEN_MS
  return pulse.value?.encoder.state === 'loading' ? BUSY_MS : SHOWN_MS
}
