import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The JSON object in a file, or undefined if there is none to be read. */
export function readObject(path) {
  try {
    // TextDecoder drops the byte-order mark that Windows editors add.
    const value = JSON.parse(new TextDecoder().decode(readFileSync(path)))
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

export function absolute(path) {
  return /^~($|[\\/])/.test(path) ? join(homedir(), path.slice(1)) : resolve(path)
}

export function isObject(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Whether the process that a file names is still running. Signal 0 only asks, on Windows too. */
export function isRunning(pid) {
  if (!Number.isInteger(pid) || pid <= 0) return false
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return error.code === 'EPERM'
  }
}
