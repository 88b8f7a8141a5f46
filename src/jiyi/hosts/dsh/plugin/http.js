// Requests to the kernel. They use node:http with an agent of their own, because `fetch` and
// the global agent follow whatever proxy the host or the environment has set up.

import { once } from 'node:events'
import { Agent, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'

const HOLD_TIMEOUT_MS = 10_000
// Longer than any deadline: a late request still finishes, in its place in the order.
const REQUEST_TIMEOUT_MS = 90_000
// These say nothing about the request itself, which may succeed later.
const TRANSIENT = [401, 408, 429]

const agent = new Agent()

/** A request that failed. A kernel that answered gave the `status`, and maybe an `explanation`. */
export class RequestError extends Error {
  constructor(code, status, explanation) {
    super(code)
    this.code = code
    this.status = status
    this.explanation = explanation
  }

  /** Whether sending it again would fail again. */
  get final() {
    return this.status >= 400 && this.status < 500 && !TRANSIENT.includes(this.status)
  }
}

export async function post(kernel, path, body) {
  const payload = JSON.stringify(body)
  const response = await send(kernel, 'POST', path, REQUEST_TIMEOUT_MS, payload)
  return json(response)
}

/** Open the connection that keeps the kernel alive. The response closes when the kernel ends. */
export async function hold(kernel) {
  const response = await send(kernel, 'GET', '/v1/hold', HOLD_TIMEOUT_MS)
  response.socket.setTimeout(0)
  return response.resume()
}

/** Pass a browser's request on to the kernel, and the answer back, however long that takes. */
export async function relay(kernel, { path, headers }, incoming, answer) {
  const signed = { ...headers, authorization: `Bearer ${kernel.token}` }
  const outgoing = request(kernel.url, { agent, path, method: incoming.method, headers: signed })
  outgoing.on('error', () => {})
  incoming.pipe(outgoing)
  answer.once('close', () => outgoing.destroy())
  const [response] = await once(outgoing, 'response')
  delete response.headers.connection
  await pipeline(response, answer.writeHead(response.statusCode, response.headers))
}

async function send(kernel, method, path, timeout, payload) {
  const headers = { authorization: `Bearer ${kernel.token}`, 'content-type': 'application/json' }
  const outgoing = request(new URL(path, kernel.url), { agent, method, headers, timeout })
  outgoing.on('socket', socket => socket.unref())
  outgoing.on('timeout', () => outgoing.destroy(new RequestError('timeout')))
  // An error event with no listener would end DSH. Callers learn of it by rejection or `close`.
  outgoing.on('error', () => {})
  outgoing.end(payload)
  const [response] = await once(outgoing, 'response')
  response.on('error', () => {})
  const status = response.statusCode
  if (status === 200) return response
  const refusal = await json(response).catch(() => undefined)
  throw new RequestError(`HTTP ${status}`, status, refusal?.error)
}
