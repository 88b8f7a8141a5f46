// Changing memory.

import { call } from './api.js'
import { refresh } from './pulse.js'

/** Call an operation that changes something, and have the views catch up, even if it fails. */
export async function change(operation, args = {}) {
  try {
    return await call(operation, args)
  } finally {
    await refresh()
  }
}
