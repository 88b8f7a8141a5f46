#!/usr/bin/env node
// The `jiyi` command of the npm package. It sets the runtime up if DSH has not done so yet.

import { spawnSync } from 'node:child_process'

import { readObject } from '../files.js'
import { PrivateRuntime } from './runtime.js'

const WATCH_MS = 200

const locale = process.env.JIYI_LANGUAGE || Intl.DateTimeFormat().resolvedOptions().locale
const { panel } = readObject(new URL('../words.json', import.meta.url))
const words = locale.startsWith('zh') ? panel.zh : panel.en

async function setUp(runtime) {
  let shown
  // This timer also keeps Node running, which nothing in the set-up does.
  const watch = setInterval(() => {
    const step = runtime.progress?.step
    if (step && step !== shown) console.error(words[`step_${(shown = step)}`])
  }, WATCH_MS)
  const isReady = await runtime.attempt()
  clearInterval(watch)
  if (isReady) return
  const { trouble, cause } = runtime.progress
  console.error(words[`why_${trouble}`].replace('{cause}', () => cause))
  process.exit(1)
}

const runtime = new PrivateRuntime()
await setUp(runtime)
const args = ['-P', '-m', 'jiyi', ...process.argv.slice(2)]
const { status, error } = spawnSync(runtime.python, args, { stdio: 'inherit' })
if (error) console.error(error.message)
process.exit(status ?? 1)
