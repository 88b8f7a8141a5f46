// Paths as people type and paste them. The kernel's working folder means nothing to them.

import { t } from '../../lib/words.js'

const WHOLE = /^([A-Za-z]:)?[\\/]/
const IN_HOME = /^~[\\/]/

/** Throws unless it starts at the root. */
export function wholePath(typed) {
  const path = unquoted(typed)
  if (!WHOLE.test(path)) throw new Error(t('not_whole_path', { path }))
  return path
}

/** A file may also be named from the home folder. */
export function filePath(typed) {
  const path = unquoted(typed)
  return IN_HOME.test(path) ? path : wholePath(path)
}

/** "Copy as path" on Windows adds quotation marks. */
export function unquoted(typed) {
  return typed.trim().replace(/^"(.*)"$/, '$1')
}
