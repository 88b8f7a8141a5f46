// The panel's routes in DSH's web server. The kernel serves the panel, and this relays to it
// under DSH's own sign-in, so the kernel's token never reaches the browser.

import { join } from 'node:path'

import { readObject } from './files.js'
import { relay } from './http.js'
import { hasOutdatedKernel } from './launch.js'

const ROOT = '/jiyi'
const PASSED_ON = ['accept-language', 'content-type', 'content-length', 'if-none-match']

/** `ctx` has DSH's `webServer` and `connection`. */
export function servePanel(ctx, shell) {
  async function handler(request, response) {
    try {
      // The web server itself lets anybody in. This checks the cookie, the host and the origin.
      const rejection = ctx.connection.requestRejection(request)
      if (rejection) return void response.writeHead(rejection).end()
      await answer(shell, request, response)
    } catch (error) {
      shell.warn('the panel could not reach the kernel', error)
      if (response.headersSent) response.destroy()
      else response.writeHead(502).end()
    }
  }
  ctx.effect(() => ctx.webServer.register({ kind: 'prefix', path: ROOT, handler }))
}

async function answer({ link, runtime, settings }, request, response) {
  // Parsed, so that no ".." can lead out of the panel's routes.
  const path = new URL(request.url, 'http://host').pathname.slice(ROOT.length)
  if (path === '/words') return sendJson(response, settings.words.panel)
  if (path === '/state') {
    const now = await state(link, runtime, settings)
    return sendJson(response, { ...now, command: runtime.command, settings: settings.forKernel })
  }
  if (!path.startsWith('/panel/')) return response.writeHead(404).end()
  if (!link.connected) return response.writeHead(502).end()
  const given = PASSED_ON.filter(name => name in request.headers)
  const headers = Object.fromEntries(given.map(name => [name, request.headers[name]]))
  return relay(link.kernel, { path, headers }, request, response)
}

/** For the sidebar: how much awaits the owner, or else why memory is not working. */
async function state(link, runtime, settings) {
  if (!link.connected) return duringSetup(runtime) ?? whyNotConnected(link.failure, settings)
  try {
    const { awaiting } = await link.post('/v1/pulse', {})
    return { awaiting }
  } catch (error) {
    return {
      trouble: error.explanation ? 'failing' : 'failed',
      cause: error.explanation ?? error.code,
    }
  }
}

function duringSetup({ progress }) {
  return progress && { trouble: 'setting_up', ...progress, inSetup: true }
}

function whyNotConnected(failure, { autoStart, home }) {
  if (hasOutdatedKernel(home)) return { trouble: 'old_kernel' }
  if (!autoStart) return { trouble: 'not_started' }
  if (!failure) return { trouble: 'starting' }
  if (failure === 'ENOENT') return { trouble: 'no_python' }
  const cause = readObject(join(home, 'kernel.error'))?.error
  return cause ? { trouble: 'failing', cause } : { trouble: 'failed', cause: failure }
}

function sendJson(response, value) {
  const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' }
  response.writeHead(200, headers).end(JSON.stringify(value))
}
