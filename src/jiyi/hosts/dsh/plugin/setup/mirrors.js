// The user's package mirror. uv reads its own configuration but not pip's, and uv itself must be
// fetched from somewhere, so both are read here.

import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

const WINDOWS = process.platform === 'win32'
// What pip's options are called in uv's environment.
const UV_NAMES = { 'trusted-host': 'UV_INSECURE_HOST', cert: 'SSL_CERT_FILE', proxy: 'ALL_PROXY' }

/** The `indexes` in which to look for uv, best first, and the `variables` that uv must be given. */
export function findMirrors(fallback, env = process.env) {
  const pip = pipOptions(env)
  const uv = uvIndexes(env)
  const variables = {}
  for (const [option, name] of Object.entries(UV_NAMES)) {
    if (pip[option] && !env[name]) variables[name] = pip[option]
  }
  if (!uv.main && pip['index-url']) variables.UV_DEFAULT_INDEX = pip['index-url']
  return { indexes: [...uv.others, uv.main ?? pip['index-url'] ?? fallback], variables }
}

function uvIndexes(env) {
  const tables = uvFiles(env).flatMap(readSections)
  const listed = tables.filter(({ name, values }) => name === 'index' && values.url)
  const isMain = ({ values }) => values.default === 'true'
  const main = [
    env.UV_DEFAULT_INDEX,
    env.UV_INDEX_URL,
    ...listed.filter(isMain).map(({ values }) => values.url),
    ...tables.map(({ values }) => values['index-url']),
  ]
  const others = [
    ...(env.UV_INDEX?.split(/\s+/) ?? []),
    ...listed.filter(each => !isMain(each) && each.values.explicit !== 'true').map(urlOf),
  ]
  return {
    main: main.filter(Boolean).map(withoutName)[0],
    others: others.filter(Boolean).map(withoutName),
  }
}

function urlOf({ values }) {
  return values.url
}

function withoutName(index) {
  return index.replace(/^[\w.-]+=/, '')
}

/** Strongest first. */
function uvFiles(env) {
  if (env.UV_NO_CONFIG) return []
  if (env.UV_CONFIG_FILE) return [env.UV_CONFIG_FILE]
  return configFolders(env).map(folder => join(folder, 'uv', 'uv.toml'))
}

function pipOptions(env) {
  const sections = pipFiles(env).flatMap(readSections)
  const named = name => sections.filter(each => each.name === name).map(({ values }) => values)
  const options = Object.assign({}, ...named('global').reverse(), ...named('install').reverse())
  for (const option of ['index-url', ...Object.keys(UV_NAMES)]) {
    options[option] = env[`PIP_${option.replace('-', '_').toUpperCase()}`] || options[option]
  }
  return options
}

/** Strongest first. */
function pipFiles(env) {
  const name = WINDOWS ? 'pip.ini' : 'pip.conf'
  const [user, ...system] = configFolders(env)
  const folders = [
    join(homedir(), 'Library', 'Application Support', 'pip'),
    join(user, 'pip'),
    join(homedir(), WINDOWS ? 'pip' : '.pip'),
    ...system.flatMap(folder => [folder, join(folder, 'pip')]),
  ]
  return [env.PIP_CONFIG_FILE, ...folders.map(folder => join(folder, name))].filter(Boolean)
}

/** The user's folder, then the system's. */
function configFolders(env) {
  if (WINDOWS) return [env.APPDATA ?? homedir(), env.ProgramData].filter(Boolean)
  const shared = (env.XDG_CONFIG_DIRS || '/etc/xdg').split(':')
  return [env.XDG_CONFIG_HOME || join(homedir(), '.config'), '/etc', ...shared]
}

/** The sections of an INI file, or the tables of a TOML file, with their one-line values. */
function readSections(path) {
  const sections = [{ name: '', values: {} }]
  for (const line of readLines(path)) {
    const name = /^\s*\[+\s*([\w.]+)\s*\]/.exec(line)?.[1]
    const [, key, value] = /^\s*([\w-]+)\s*[=:]\s*(.+?)(?:\s+#.*)?\s*$/.exec(line) ?? []
    if (name) sections.push({ name, values: {} })
    if (key) sections.at(-1).values[key.replaceAll('_', '-')] = value.replace(/^["']|["']$/g, '')
  }
  return sections
}

function readLines(path) {
  try {
    return new TextDecoder().decode(readFileSync(path)).split(/\r?\n/)
  } catch {
    return [] // most of these files do not exist
  }
}
