// Downloads from a package index. They use `fetch`, which follows the host's proxy.

import { createHash } from 'node:crypto'
import { open, readFile, truncate } from 'node:fs/promises'
import { basename } from 'node:path'

import { SetupError } from './failure.js'

const SILENCE_MS = 60_000
const LARGEST_BYTES = 200e6
const PARTIAL = 206
const NOTHING_LEFT = 416

/** The addresses of a project's files. Credentials in `index` go only to its own origin. */
export async function listFiles(index, project) {
  const page = new URL(`${index.replace(/\/+$/, '')}/${project}/`)
  return fetching(page, { accept: 'text/html' }, async response => {
    const links = (await response.text()).matchAll(/href=["']([^"'#]+)/g)
    const urls = [...links].map(([, link]) => new URL(link.replaceAll('&amp;', '&'), response.url))
    const { username, password } = page
    const signed = url => Object.assign(url, { username, password })
    return urls.map(url => (url.origin === page.origin ? signed(url) : url))
  })
}

/** Complete the file at `path`, using what an earlier try left there. */
export async function download(url, path, onShare) {
  const file = await open(path, 'a')
  try {
    let have = (await file.stat()).size
    const headers = { 'accept-encoding': 'identity', ...(have && { range: `bytes=${have}-` }) }
    await fetching(url, headers, async (response, stillAlive) => {
      if (response.status === NOTHING_LEFT) return
      if (response.status !== PARTIAL) await truncate(path, (have = 0))
      const size = have + Number(response.headers.get('content-length') ?? Infinity)
      for await (const chunk of response.body) {
        await file.appendFile(chunk)
        stillAlive()
        have += chunk.length
        onShare(have / size)
        if (have > LARGEST_BYTES) return
      }
    })
  } finally {
    await file.close()
  }
}

/** The file's bytes, if its SHA-256 is among `hashes`. */
export async function verified(path, hashes) {
  const bytes = await readFile(path)
  if (hashes.includes(createHash('sha256').update(bytes).digest('hex'))) return bytes
  throw new SetupError('wrong_hash', basename(path))
}

async function fetching(url, headers, read) {
  const bare = Object.assign(new URL(url), { username: '', password: '' })
  const silence = new AbortController()
  const timer = setTimeout(() => silence.abort(new Error('timeout')), SILENCE_MS).unref()
  try {
    const options = { headers: { ...headers, ...signature(url) }, signal: silence.signal }
    const response = await fetch(bare, options)
    if (!response.ok && response.status !== NOTHING_LEFT) throw new Error(`HTTP ${response.status}`)
    return await read(response, () => timer.refresh())
  } catch (error) {
    const cause = error.cause?.code ?? error.cause?.message ?? error.message
    throw new SetupError('unreachable', `${bare.origin}: ${cause}`)
  } finally {
    clearTimeout(timer)
  }
}

function signature({ username, password }) {
  if (!username && !password) return {}
  const pair = decodeURIComponent(`${username}:${password}`)
  return { authorization: `Basic ${Buffer.from(pair).toString('base64')}` }
}
