// Jiyi's shell for DeepSeek Harness. It carries text between DSH and the kernel and holds no
// memory logic. This file is the boundary: DSH fails the turn on a throw in a pre-step hook and
// exits on an unhandled rejection, so neither may get past it.

import { Caller } from './caller.js'
import { memoryCommand } from './command.js'
import { Deadline } from './deadline.js'
import { Link } from './link.js'
import { Markers } from './markers.js'
import { ModelLender } from './model.js'
import { Outbox } from './outbox.js'
import { servePanel } from './panel.js'
import { Recaller } from './recall.js'
import { Receipts } from './receipts.js'
import { effectiveConfig, loadSettings } from './settings.js'
import { within } from './time.js'
import { Tools } from './tools.js'
import { isSubagent } from './transcript.js'
import { Withdrawal } from './withdrawal.js'

export const name = 'jiyi'

// A one-shot run exits right after its reply. What misses this wait is replayed later.
const FAREWELL_MS = 800

export async function apply(ctx, config) {
  const warn = (what, error) => report(ctx, what, error)
  try {
    const settings = loadSettings(await effectiveConfig(ctx, config, warn), process.env, warn)
    start(ctx, assemble(ctx, settings, await findRuntime(settings), warn))
  } catch (error) {
    warn('memory is off; run "jiyi doctor"', error)
  }
}

/** The Python that `jiyi install dsh` recorded. The npm package has none, and brings its own. */
async function findRuntime({ python }) {
  if (python) return { python, isReady: true }
  const { PrivateRuntime } = await import('./setup/runtime.js')
  return new PrivateRuntime()
}

function assemble(ctx, settings, runtime, warn) {
  const link = new Link(settings, runtime, warn)
  const readSession = id => ctx.get('sessionQuery')?.readSession(id)
  const traceSession = id => ctx.get('sessionQuery')?.traceSession(id)
  const markers = new Markers(settings.home, warn)
  const outbox = new Outbox({ link, markers, readSession, settings, warn })
  const caller = new Caller({ link, outbox, settings })
  const tools = new Tools({ caller, settings, warn })
  const receipts = new Receipts({ link, warn })
  const recaller = new Recaller({ link, outbox, receipts, tools, settings, warn })
  const withdrawal = new Withdrawal({ link, outbox, traceSession, warn })
  const lender = new ModelLender({ link, settings, warn })
  const parts = { link, outbox, caller, tools, receipts, recaller, withdrawal, lender }
  return { ...parts, runtime, settings, warn }
}

function start(ctx, shell) {
  const { link, outbox, tools, lender } = shell
  // Outermost, so as to run both before and after any compaction that other hooks make.
  ctx.on('agent/pre-step', (step, next) => beforeStep(shell, step, next), { prepend: true })
  ctx.on('session/event', (session, event) => onEvent(shell, session, event))
  ctx.effect(() => () => stop(shell))
  ctx.inject(['tools'], child => void tools.offer(child))
  ctx.inject(['llm'], child => void lender.serve(child))
  ctx.inject(['commands'], child => void child.commands.register(memoryCommand(shell)))
  ctx.inject(['webServer', 'connection'], child => servePanel(child, shell))
  // Closed sessions cannot be replayed until DSH can read them, which may be after we connect.
  ctx.inject(['sessionQuery', 'sessionPersistence'], () => void outbox.catchUp())
  link.open(() => outbox.catchUp())
}

async function beforeStep({ link, withdrawal, recaller, settings, warn }, step, next) {
  const deadline = new Deadline(link, settings, step.signal)
  try {
    // First, or a compaction could copy forgotten text into its summary.
    if (await withdrawal.before(step, deadline)) recaller.shortened(step.agent.session)
  } catch (error) {
    warn('withdrawal failed', error)
  }
  const decision = await deadline.excluding(next)
  try {
    if (decision.kind !== 'enter') return decision
    const notes = await recaller.notesFor(step, decision.messages, deadline)
    if (notes.length === 0) return decision
    return { ...decision, messages: [...decision.messages, ...notes] }
  } catch (error) {
    warn('recall failed', error)
    return decision
  }
}

function onEvent({ outbox, receipts, recaller, lender, warn }, session, event) {
  try {
    if (event.type === 'assistant/message') receipts.answered(session)
    if (event.type === 'turn/start') lender.noteConversation(session)
    if (event.type === 'turn/end') outbox.deliver(session.id)
    if (event.type === 'compaction/summary') {
      recaller.shortened(session)
      if (!isSubagent(session)) outbox.mark(session, event)
      outbox.deliver(session.id)
    }
  } catch (error) {
    warn('capture failed', error)
  }
}

async function stop({ link, outbox, receipts }) {
  if (link.connected) await within(FAREWELL_MS, Promise.all([outbox.idle(), receipts.idle()]))
  outbox.close()
  link.close()
}

// An error's message may quote what was said, so only its code or class is logged.
function report(ctx, what, error) {
  const cause = error ? ` (${error.code ?? error.name})` : ''
  try {
    ctx.logger.warn('jiyi: %s', what + cause)
  } catch {
    // DSH is shutting down, and there is nowhere else to say it.
  }
}
