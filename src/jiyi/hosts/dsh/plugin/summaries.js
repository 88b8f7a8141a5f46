// A compaction's summary as the kernel takes it, with what the kernel needs to screen it.

import { isoTime } from './time.js'
import { givenIn } from './traces.js'
import { readTurn, splitAt, textOf } from './transcript.js'

// The kernel's limit on a list of ids, and what fits a request beside the text.
const MOST_IDS = 2000

/** `earlier` is the whole log before it: a summary also covers the summaries before it. */
export function readSummary(header, event, earlier) {
  const turns = splitAt(earlier, 'turn/start')
  const covers = turns.flatMap(turn => readTurn(header, turn).messages).map(({ ref }) => ref)
  const given = [...new Set(givenIn(earlier))]
  if (covers.length > MOST_IDS || given.length > MOST_IDS) return [] // it cannot be screened
  const summary = {
    ref: event.data.compactionId,
    session: header.id,
    at: isoTime(event.time),
    role: 'assistant',
    text: textOf({ content: event.data.summary }),
    workspace: header.cwd,
    compaction: { covers, given },
  }
  return [summary]
}
