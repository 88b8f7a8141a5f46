// Builds one version's virtual environment. Every step goes on from what an earlier try left.

import { once } from 'node:events'
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

import { readObject } from '../files.js'
import { passedOn, spawnApart } from '../launch.js'
import { SetupError } from './failure.js'
import { findMirrors } from './mirrors.js'
import { machine, obtainUv } from './uv.js'

/** In an environment that is whole: its version, and the interpreter that it stands on. */
export const STAMP = 'jiyi.json'

const HERE = fileURLToPath(new URL('.', import.meta.url))
const OFFLINE = join(HERE, 'offline')
const WATCH_MS = 500
const LONGEST_CAUSE = 600

export function pythonIn(environment) {
  return join(environment, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python')
}

export async function build(root, environment, report) {
  const isResumed = existsSync(environment)
  try {
    await install(root, environment, report)
  } catch (error) {
    // A kill may have left half a library there. The downloads are in uv's cache, and stay.
    await rm(environment, { recursive: true, force: true })
    if (!isResumed) throw error
    await build(root, environment, report)
  }
}

async function install(root, environment, report) {
  const pins = readObject(join(HERE, 'pins.json'))
  const source = existsSync(OFFLINE) ? bundled() : findMirrors(pins.index)
  const run = runner(root, source.variables, report)
  const python = pythonIn(environment)
  report({ step: 'uv' })
  const uv = await obtainUv(root, pins.uv, source, share => report({ step: 'uv', share }))
  const wanted = ['--python', `cpython-${pins.python}-${machine().python}`]
  await run('python', uv, ['venv', '--no-project', '--allow-existing', ...wanted, environment])
  const add = ['pip', 'install', '--python', python, '--no-deps', '--only-binary', ':all:']
  const from = source.wheels ? ['--no-index', '--find-links', source.wheels] : []
  const pinned = ['--require-hashes', '-r', join(HERE, 'requirements.txt')]
  await run('libraries', uv, [...add, ...from, ...pinned])
  await run('finish', uv, [...add, '--no-index', join(HERE, pins.wheel)])
  if (source.wheels) await run('finish', python, ['-I', '-m', 'jiyi', 'install', 'encoder'])
  await run('finish', python, ['-I', join(HERE, 'stamp.py'), join(environment, STAMP)])
}

/** An offline bundle holds all that would be downloaded. */
function bundled() {
  const variables = {
    UV_NO_CONFIG: '1',
    UV_OFFLINE: '0', // it would refuse even a mirror on the disk
    UV_PYTHON_INSTALL_MIRROR: pathToFileURL(join(OFFLINE, 'python')).href,
    JIYI_ENCODER_SOURCE: join(OFFLINE, 'encoder'),
  }
  return { wheels: join(OFFLINE, 'wheels'), variables }
}

function runner(root, variables, report) {
  const log = join(root, 'setup.log')
  const env = {
    ...passedOn('UV_'),
    ...variables,
    UV_CACHE_DIR: join(root, 'cache'),
    UV_PYTHON_INSTALL_DIR: join(root, 'python'),
    // Every file is checked by its hash, so any of the user's indexes may supply it.
    UV_INDEX_STRATEGY: 'unsafe-first-match',
    NO_COLOR: '1',
  }
  return async function run(step, program, args) {
    report({ step })
    // Into a file, so that the step can outlive a DSH that runs one task and exits.
    const output = openSync(log, 'w')
    const watch = setInterval(() => report({ step, share: downloaded(log) }), WATCH_MS).unref()
    try {
      const child = spawnApart(program, args, { cwd: root, env, stdio: ['ignore', output, output] })
      const [code, signal] = await once(child, 'exit')
      if (code !== 0) throw new SetupError(`${step}_failed`, lastWords(log) || `${code ?? signal}`)
    } finally {
      clearInterval(watch)
      closeSync(output)
    }
  }
}

/** The share of uv's large downloads that are over, once it has named any. */
function downloaded(log) {
  const text = readLog(log)
  const [begun, done] = [/^ *Downloading /gm, /^ *Downloaded /gm].map(x => text.match(x)?.length)
  return begun && (done ?? 0) / begun
}

function lastWords(log) {
  const text = readLog(log)
  const error = text.search(/^ *(error:|×)/m)
  const words = error < 0 ? text.trim().split('\n').at(-1) : text.slice(error)
  return words.replace(/\s+/g, ' ').trim().slice(0, LONGEST_CAUSE)
}

function readLog(log) {
  try {
    return readFileSync(log, 'utf8')
  } catch {
    return '' // the folder was removed meanwhile
  }
}
