// What a turn did: the names of its tools and of the files that they touched, and never a result.

import { isAbsolute, relative } from 'node:path'

const PATH_ARGUMENTS = ['path', 'file_path', 'filePath', 'file']
const OUR_TOOL = /^memory_/
// The kernel's limits.
const MOST = 50
const LONGEST = 512

/** The `ending` of the `reply` that closes a turn with these events. */
export function endingOf(header, events, reply) {
  const calls = events.filter(({ type }) => type === 'tool/call').map(({ data }) => data)
  const theirs = calls.filter(({ name }) => !OUR_TOOL.test(name))
  const files = theirs.flatMap(pathsIn).map(path => shortened(header.cwd, path))
  const { provider, model } = reply.data.message.source ?? {}
  return { tools: listed(theirs.map(({ name }) => name)), files: listed(files), provider, model }
}

function pathsIn(call) {
  try {
    const given = JSON.parse(call.arguments)
    return PATH_ARGUMENTS.map(key => given[key]).filter(value => typeof value === 'string')
  } catch {
    return [] // a model may give any text as arguments
  }
}

function shortened(folder, path) {
  const inside = folder && isAbsolute(path) ? relative(folder, path) : path
  return inside.startsWith('..') ? path : inside
}

function listed(names) {
  const fitting = names.filter(name => name && name.length <= LONGEST)
  return [...new Set(fitting)].slice(0, MOST).map(name => name.toWellFormed())
}
