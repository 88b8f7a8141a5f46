import { readObject } from './files.js'

export const VERSION = readObject(new URL('package.json', import.meta.url))?.version

/** Whether `version` is an earlier release than this shell's. So is one that is not given. */
export function isOutdated(version) {
  return String(version ?? '0').localeCompare(VERSION, 'en', { numeric: true }) < 0
}
