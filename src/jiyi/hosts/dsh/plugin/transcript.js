// Reading DSH's session log: who said what, when, and what the model can still see.

import { randomUUID } from 'node:crypto'

import { endingOf } from './actions.js'
import { isoTime } from './time.js'

const SOURCE = 'plugin:jiyi'
const TURN_EDGES = ['turn/start', 'turn/end']
const ANSWERED = ['completed', 'max-tokens']
// DSH writes this in the user's name when a goal has attachments.
const GOAL_CAPTION = 'Reference attachments for the goal objective.'

export function isSubagent(session) {
  return session.header.origin === 'subagent'
}

/** Whether the user wrote this and it has words. A subagent's task looks the same. */
export function isSpeech(message) {
  if (message.source?.kind !== 'user') return false
  const text = textOf(message)
  return text.trim() !== '' && text !== GOAL_CAPTION
}

/** Whether this input makes its turn part of the conversation, unlike a schedule or a goal. */
export function isConversation(message) {
  return ['user', 'subagent-settled'].includes(message.source?.kind)
}

export function isNote(message) {
  return message.source?.kind === SOURCE
}

export function isAnswer(event) {
  return event.type === 'assistant/message'
}

/** The conversation as the kernel's `agent` argument describes it. */
export function describeAgent(session) {
  return {
    session: session.id,
    workspace: session.header.cwd,
    said: isSubagent(session) ? [] : saidInTurn(session),
    seen: given(session.deriveMessages()).ids,
  }
}

/** The event that opened the turn under way. */
export function turnStart(session) {
  return lastEvent(session, session.seq, event => event.type === 'turn/start')
}

/**
 * When the user message at `seq` (by default, one about to be logged) was taken up. The log
 * stamps it only after recall, so the event before is used: a turn and its replay then agree.
 */
export function takenUpAt(session, seq = session.seq) {
  return lastEvent(session, seq, precedesStep).time
}

/** A message as the kernel stores it. */
export function record(header, message, time, zone) {
  return {
    ref: message.id,
    session: header.id,
    at: isoTime(time, zone),
    text: textOf(message),
    workspace: header.cwd,
  }
}

/** The user's messages and the final reply of the turn whose `turn/start` is `events[0]`. */
export function readTurn(header, events) {
  const messages = []
  let takenUp, zone, reply
  for (const event of events) {
    const { type, data, time } = event
    if (type === 'turn/start' && event !== events[0]) return { messages, ended: true }
    if (precedesStep(event)) takenUp = time
    if (isAnswer(event)) reply = event
    if (type === 'user/message' && isSpeech(data)) {
      zone = data.source.clientTimeZone
      messages.push({ ...record(header, data, takenUp, zone), role: 'user' })
    }
    if (type !== 'turn/end') continue
    if (ANSWERED.includes(data.reason?.kind) && reply && textOf(reply.data.message).trim()) {
      const ending = endingOf(header, events.slice(0, events.indexOf(event)), reply)
      const said = record(header, reply.data.message, reply.time, zone)
      messages.push({ ...said, role: 'assistant', ending })
    }
    return { messages, ended: true }
  }
  return { messages, ended: false }
}

/** A block from the kernel as messages for the model: one, or none if it is empty. */
export function notes(name, block) {
  // Anything that DSH cannot log would fail the turn, out of our reach.
  if (typeof block.text !== 'string' || block.text === '') return []
  const ids = block.items.map(item => String(item.id))
  return [note(name, block.text, ids)]
}

/** The message that stands in for what was withdrawn. */
export function stub(text) {
  return note('withdrawn', text, [])
}

/** What Jiyi has given among `messages`: the ids of the items, and whether a profile. */
export function given(messages) {
  const sources = messages.filter(isNote).map(message => message.source)
  return {
    ids: [...new Set(sources.flatMap(source => source.ids))],
    profile: sources.some(source => source.block === 'profile'),
  }
}

/** The time of the oldest message that no compaction has taken from the model. */
export function visibleSince(session) {
  for (const seq of session.surface.nodes) {
    const { type, data, time } = session.eventAt(seq)
    if (type === 'assistant/message') return time
    if (type === 'user/message' && isSpeech(data)) return takenUpAt(session, seq)
  }
  return takenUpAt(session)
}

/** For a fork: its parent, whose messages up to that time the model sees as its own. */
export function forkedFrom(session) {
  const { parentSession } = session.header
  if (!parentSession || !session.inheritedEventCount) return undefined
  const { time } = session.eventAt(session.inheritedEventCount - 1)
  return { session: parentSession, until: isoTime(time) }
}

/** `events` in lists that each open with an event of `type`. */
export function splitAt(events, type) {
  const lists = []
  for (const event of events) {
    if (event.type === type) lists.push([])
    lists.at(-1)?.push(event)
  }
  return lists
}

function note(block, text, ids) {
  // DSH may upload `source` to the provider, so it holds ids only.
  const source = { kind: SOURCE, block, ids }
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** The ids of the user's messages in the turn under way. Between turns there are none. */
function saidInTurn(session) {
  const edge = lastEvent(session, session.seq, ({ type }) => TURN_EDGES.includes(type))
  if (edge?.type !== 'turn/start') return []
  const messages = session.snapshotEvents(edge.seq).filter(({ type }) => type === 'user/message')
  return messages.filter(({ data }) => isSpeech(data)).map(({ data }) => data.id)
}

export function textOf(message) {
  const texts = message.content.filter(block => block.type === 'text').map(block => block.text)
  // Half a surrogate pair has no UTF-8 form, and the kernel would refuse the whole message.
  return texts.join('\n').toWellFormed()
}

function precedesStep(event) {
  return event.type === 'turn/start' || event.type === 'step/end'
}

function lastEvent(session, before, matches) {
  let seq = before - 1
  while (seq > 0 && !matches(session.eventAt(seq))) seq--
  return session.eventAt(seq)
}
