// Calls to the kernel's operations. Inside DSH the shell relays them, under DSH's own sign-in.

// Unlike a cookie, this storage is not shared with the other ports of 127.0.0.1.
const SESSION_KEY = 'jiyi-session'

/** A call that failed. `status` is 0 if nothing answered. */
export class CallError extends Error {
  constructor(status, message) {
    super(message)
    this.status = status
  }
}

/** Exchange the ticket in the address, if there is one, and take it out of there. */
export async function signIn() {
  const ticket = new URLSearchParams(location.search).get('ticket')
  if (!ticket) return
  history.replaceState(null, '', location.pathname + location.hash)
  // A spent ticket leaves an earlier session in place. Without one, the first call says so.
  const reply = await post('session', {}, ticket).catch(() => undefined)
  if (reply) localStorage.setItem(SESSION_KEY, reply.key)
}

export function call(operation, args = {}) {
  return post(`call/${operation}`, args, localStorage.getItem(SESSION_KEY))
}

async function post(path, body, secret) {
  const headers = { 'content-type': 'application/json' }
  if (secret) headers.authorization = `Bearer ${secret}`
  const request = { method: 'POST', headers, body: JSON.stringify(body) }
  const response = await fetch(path, request).catch(error => {
    throw new CallError(0, error.message)
  })
  if (response.ok) return response.json()
  const refusal = await response.json().catch(() => undefined)
  throw new CallError(response.status, refusal?.error ?? response.statusText)
}
