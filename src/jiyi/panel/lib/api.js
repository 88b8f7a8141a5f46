// Calls to the kernel's operations. Inside DSH the shell relays them, under DSH's own sign-in.

import { language, t } from './words.js'

// Unlike a cookie, this storage is not shared with the other ports of 127.0.0.1.
const SESSION_KEY = 'jiyi-session'
/** The statuses that mean that no call can succeed. 502 is DSH's word that it has no kernel. */
const OUTAGES = { 0: 'stopped', 401: 'signed_out', 502: 'stopped' }

/** A call that failed. `status` is 0 if nothing answered. */
class CallError extends Error {
  constructor(status, message) {
    const outage = OUTAGES[status]
    super(outage ? t(`outage_${outage}`) : message)
    this.outage = outage
  }
}

/** Exchange the ticket in the address, if there is one, and take it out of there. */
export async function signIn() {
  const ticket = new URLSearchParams(location.search).get('ticket')
  if (!ticket) return
  history.replaceState(null, '', location.pathname + location.hash)
  // A spent ticket leaves an earlier session in place. Without one, the first call says so.
  const response = await post('session', {}, ticket)
  if (response.ok) localStorage.setItem(SESSION_KEY, (await response.json()).key)
}

export async function call(operation, args = {}) {
  const response = await post(`call/${operation}`, args, localStorage.getItem(SESSION_KEY))
  if (response.ok) return response.json()
  const refusal = await response.json().catch(() => undefined)
  throw new CallError(response.status, refusal?.error ?? response.statusText)
}

function post(path, body, secret) {
  const headers = { 'content-type': 'application/json' }
  if (language.value) headers['accept-language'] = language.value
  if (secret) headers.authorization = `Bearer ${secret}`
  const request = { method: 'POST', headers, body: JSON.stringify(body) }
  return fetch(path, request).catch(() => Response.error())
}
