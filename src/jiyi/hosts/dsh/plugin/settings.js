// Strongest first: the environment, DSH's `config:`, settings.json, the defaults.

import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

import { absolute, isObject, readObject } from './files.js'

const ROW_ID = 'jiyi'
const YES = ['true', 'yes', 'on', '1']
const NO = ['false', 'no', 'off', '0']

const SWITCH = { fallback: true, parse: flag }
const OWN = {
  deadline_ms: { fallback: 400, parse: wholeNumber(50, 10_000) },
  first_deadline_ms: { fallback: 5000, parse: wholeNumber(50, 60_000) },
  auto_start: SWITCH,
}

export function loadSettings(config, env, warn) {
  const wiring = installed('install.json')
  const { tools } = installed('tools.json') ?? { tools: [] }
  const home = absolute(env.JIYI_HOME?.trim() || (wiring?.home ?? '~/.jiyi'))
  const saved = readObject(join(home, 'settings.json')) ?? {}
  const given = Object.entries(config).map(([key, value]) => [snakeCase(key), value])
  const configured = Object.fromEntries(given)

  /** The first good value of `key` among the environment, the config and `weaker`. */
  function lookUp(key, parse, weaker) {
    for (const value of [env[`JIYI_${key.toUpperCase()}`], configured[key], weaker]) {
      if (value === undefined || value === null || value === '') continue
      const parsed = parse(value)
      if (parsed !== undefined) return parsed
      warn(`ignored a bad value of ${key}`)
    }
    return undefined
  }

  function own(key, { parse, fallback } = OWN[key]) {
    return lookUp(key, parse, saved[key]) ?? fallback
  }

  const switches = [...new Set(tools.flatMap(tool => tool.switches))]
  // The kernel reads settings.json itself; passing that on would hide later changes to it.
  const chosen = switches.map(name => [name, lookUp(name, flag)])
  const others = given.filter(([key]) => !Object.hasOwn(OWN, key))
  return {
    home,
    python: wiring?.python,
    tools,
    words: installed('words.json'),
    deadlineMs: own('deadline_ms'),
    firstDeadlineMs: own('first_deadline_ms'),
    autoStart: own('auto_start'),
    switchedOff: switches.filter(name => !own(name, SWITCH)),
    forKernel: Object.fromEntries([...others, ...chosen]),
  }
}

/**
 * Our row's `config`, overlaid with what the running profile's own patch file gives it. DSH
 * applies that file before the home's, where the row is inserted, and so drops those values.
 */
export async function effectiveConfig(ctx, config, warn) {
  const rows = await profileRows(ctx).catch(error => {
    warn("could not read the profile's settings", error)
    return []
  })
  const own = rows.findLast(row => row.id === ROW_ID && row.config)
  return Object.assign({}, ...[config, own?.config].filter(isObject))
}

async function profileRows(ctx) {
  const path = ctx.get('profileContext')?.patchPath
  if (!path || !existsSync(path) || !readFileSync(path).includes(ROW_ID)) return []
  // DSH's own parser, which only its loader can find from here.
  const { loadOptionalPatches } = await ctx.get('loader').import('@deepseek-ai/dsh-app-boot')
  return loadOptionalPatches('dsh', path)
}

/** A file written beside this one. The npm package has all but install.json. */
function installed(name) {
  return readObject(new URL(name, import.meta.url))
}

function snakeCase(key) {
  return key.replace(/[A-Z]/g, letter => `_${letter.toLowerCase()}`)
}

function wholeNumber(least, most) {
  return value => {
    const number = typeof value === 'string' ? Number(value) : value
    return Number.isInteger(number) && number >= least && number <= most ? number : undefined
  }
}

function flag(value) {
  const word = String(value).trim().toLowerCase()
  if (YES.includes(word)) return true
  return NO.includes(word) ? false : undefined
}
