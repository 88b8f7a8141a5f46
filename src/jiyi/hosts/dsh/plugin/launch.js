// Finding and starting the kernel's process.

import { spawn } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'

import { isRunning, readObject } from './files.js'
import { isOutdated } from './versions.js'

const LOOPBACK = /^http:\/\/127\.0\.0\.1:\d+\/?$/
const CREDENTIAL = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i
// These belong to the project that the user has open, and would put its modules before ours.
const FOREIGN_PYTHON = /^PYTHON(PATH|HOME)$/i

/** The kernel that kernel.json names. A dead kernel's port may be someone else's by now. */
function runningKernel(home) {
  const kernel = readObject(join(home, 'kernel.json'))
  return kernel && LOOPBACK.test(kernel.url) && isRunning(kernel.pid) ? kernel : undefined
}

/**
 * The running kernel, unless it is older than this shell and might refuse what it is sent. The
 * kernel that is started instead takes its place. A newer one is used, and never disturbed.
 */
export function findKernel(home) {
  const kernel = runningKernel(home)
  return kernel && !isOutdated(kernel.version) ? kernel : undefined
}

export function hasOutdatedKernel(home) {
  const kernel = runningKernel(home)
  return kernel !== undefined && isOutdated(kernel.version)
}

/** Start a kernel. The result's `ended` says why, once the process is gone. */
export function launchKernel(python, home) {
  const launch = { ended: undefined }
  const fail = error => {
    launch.ended = error.code ?? error.name
  }
  try {
    const child = spawnKernel(python, home)
    child.on('error', fail)
    child.on('exit', (code, signal) => {
      launch.ended = `exit ${code ?? signal}`
    })
  } catch (error) {
    fail(error)
  }
  return launch
}

function spawnKernel(python, home) {
  mkdirSync(home, { recursive: true, mode: 0o700 })
  // PYTHONSAFEPATH keeps the working directory off the import path.
  const env = { ...passedOn(), JIYI_HOME: home, PYTHONSAFEPATH: '1' }
  const args = ['-m', 'jiyi', 'serve', '--for-clients']
  return spawnApart(python, args, { cwd: home, env, stdio: 'ignore' })
}

/** Start a process that shows no window, and does not keep DSH from exiting. */
export function spawnApart(program, args, options) {
  // Out of reach of the terminal's Ctrl-C. On Windows a detached launcher would give the
  // interpreter a console window.
  const detached = process.platform !== 'win32'
  const child = spawn(program, args, { ...options, windowsHide: true, detached })
  child.unref()
  return child
}

/** The environment without DSH's keys. Jiyi's variables stay, and those with these prefixes. */
export function passedOn(...prefixes) {
  const isOwn = name => ['JIYI_', ...prefixes].some(prefix => name.startsWith(prefix))
  const isWithheld = name => CREDENTIAL.test(name) || FOREIGN_PYTHON.test(name)
  const passed = Object.entries(process.env).filter(([name]) => isOwn(name) || !isWithheld(name))
  return Object.fromEntries(passed)
}
