// Reading from the kernel, as a hook.

import { call } from './api.js'
import { useObserved } from './observable.js'
import { useLayoutEffect, useRef, useState } from './preact.js'
import { generation } from './pulse.js'

/** An operation's reply, kept current. With `everyMs` it is also read again by the clock. */
export function useReply(operation, args = {}, everyMs = undefined) {
  return useLoaded(() => call(operation, args), JSON.stringify([operation, args]), everyMs)
}

/**
 * What `load` resolves to, as {data, error, pending}. It runs again when `key` or memory changes.
 * One load runs at a time, so that fast typing does not queue up searches, and the last data
 * stays on the screen meanwhile.
 */
export function useLoaded(load, key, everyMs = undefined) {
  const [state, setState] = useState({})
  const queue = useRef({ running: false, next: undefined }).current

  async function run() {
    queue.next = () => settle(load, key)
    if (queue.running) return
    queue.running = true
    while (queue.next) {
      const current = queue.next
      queue.next = undefined
      setState(await current())
    }
    queue.running = false
  }

  useLayoutEffect(() => {
    run()
    const timer = everyMs && setInterval(run, everyMs)
    return () => clearInterval(timer)
  }, [key, everyMs, useObserved(generation)])
  return { ...state, pending: state.key !== key }
}

function settle(load, key) {
  return load().then(
    data => ({ key, data }),
    error => ({ key, error }),
  )
}
