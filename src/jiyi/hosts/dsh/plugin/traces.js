// Where the kernel's records show in what the model can see, and how to take those places out.
//
// DSH's log only grows. The model sees its "surface": a list of events, in which a later event
// may stand in for a run of earlier ones, as a compaction's summary does.

import { isAnswer, isNote, isSubagent, splitAt, stub, turnStart } from './transcript.js'

const OUR_TOOL = /^memory_/
const RECORD_ID = /\b[0-9a-f]{16}(?:\.\d+)?\b/g
const MESSAGES = ['user/message', 'assistant/message', 'tool/result']

const REMOVED = '[Part of this conversation was removed here: the user asked to forget it.]'
const SUMMARY_REMOVED =
  '[The summary of the earlier conversation was removed here: it covered something that the ' +
  'user asked to forget. Search memory or ask the user for what you need from it.]'

/**
 * Each visible trace as {seq, ref, ids, takes}: the event, the kernel's message or records that it
 * holds, and the events that must go if one of those is gone. What a summary covers counts as
 * visible. Of the turn under way only Jiyi's blocks count: the model needs the rest to finish it.
 */
export function findTraces(session) {
  const visible = new Set(session.surface.nodes.flatMap(node => originals(session, node)))
  const turns = splitAt(session.snapshotEvents(0), 'turn/start')
  const current = turns.pop()
  const traces = [...turns.flatMap(turn => tracesOfTurn(session, turn)), ...blocks(current)]
  return traces.filter(({ seq }) => visible.has(seq))
}

/**
 * Put a stub in place of each run of the surface that holds one of the events `erased` or
 * `archived`. A summary is too much to lose for something that is only archived.
 */
export function takeOut(session, erased, archived) {
  const { seq: now } = turnStart(session)
  const runs = [[]]
  for (const node of session.surface.nodes) {
    const covered = originals(session, node)
    const summary = isSummary(session, node)
    const stillNeeded = summary && covered.some(seq => seq > now)
    const isGone = seq => erased.has(seq) || (!summary && archived.has(seq))
    if (!stillNeeded && covered.some(isGone)) runs.at(-1).push(node)
    else if (runs.at(-1).length > 0) runs.push([])
  }
  for (const run of runs.filter(run => run.length > 0)) {
    const text = run.some(node => isSummary(session, node)) ? SUMMARY_REMOVED : REMOVED
    const surfaceOp = { op: 'replace', startSeq: run[0], endSeq: run.at(-1) }
    session.append('user/message', stub(text), { surfaceOp, sourceEventSeqs: run })
  }
  return runs[0].length > 0
}

/** The ids of all that Jiyi gave in `events`, in blocks or as a tool's result. */
export function givenIn(events) {
  return [...blocks(events), ...toolResults(events)].flatMap(({ ids }) => ids)
}

function tracesOfTurn(session, events) {
  const messages = events.filter(isOriginal)
  const unstored = isSubagent(session) && events[0].seq >= session.inheritedEventCount
  return [...(unstored ? [] : speech(messages)), ...blocks(events), ...toolResults(events)]
}

/** A user's message takes its turn with it. A reply takes the steps that led up to it. */
function speech(messages) {
  const said = messages.filter(({ data }) => data.source?.kind === 'user')
  const traces = said.map(({ seq, data }) => ({ seq, ref: data.id, ids: [], takes: messages }))
  const reply = messages.findLast(isAnswer)
  if (!reply) return traces
  const takes = messages.filter(({ type }) => type !== 'user/message')
  return [...traces, { seq: reply.seq, ref: reply.data.message.id, ids: [], takes }]
}

function blocks(events) {
  const notes = events.filter(event => isOriginal(event) && isNote(event.data))
  return notes.map(note => ({ seq: note.seq, ids: note.data.source.ids, takes: [note] }))
}

/** A result goes with its call, whose arguments may hold the same words, and that call's step. */
function toolResults(events) {
  return splitAt(events, 'step/start').flatMap(step => {
    const takes = step.filter(event => isOriginal(event) && event.type !== 'user/message')
    const text = ourResults(step).flatMap(({ content }) => content.map(block => block.text))
    const ids = text.join('\n').match(RECORD_ID)
    return ids && takes.length > 0 ? [{ seq: takes[0].seq, ids, takes }] : []
  })
}

function ourResults(step) {
  const ours = step.filter(({ data }) => OUR_TOOL.test(data?.name))
  const calls = ours.filter(({ type }) => type === 'tool/call').map(({ data }) => data.callId)
  const results = step.filter(({ type }) => type === 'tool/result').map(({ data }) => data.message)
  // In code mode a program calls the tools, and the model sees what that program prints.
  const inCode = ours.filter(({ type }) => type === 'tool/ptc-dispatch').map(({ data }) => data)
  return [...results.filter(result => calls.includes(result.toolCallId)), ...inCode]
}

/** The messages whose words the event `seq` may hold: itself, or those that it stands in for. */
function originals(session, seq) {
  const event = session.eventAt(seq)
  if (isOriginal(event)) return [seq]
  if (!MESSAGES.includes(event.type) || isNote(event.data)) return []
  return event.sourceEventSeqs.flatMap(source => originals(session, source))
}

function isOriginal(event) {
  return event.surfaceOp === 'append' && MESSAGES.includes(event.type)
}

function isSummary(session, seq) {
  return session.eventAt(seq).data.source?.kind === 'compact-checkpoint'
}
