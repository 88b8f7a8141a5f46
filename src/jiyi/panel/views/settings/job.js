// Long work in the kernel, and how far it has come.

import { number } from '../../lib/format.js'
import { change } from '../../lib/changes.js'
import { Observable, useObserved } from '../../lib/observable.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Progress } from '../../ui/states.js'

const WATCH_MS = 400

/** For each place that shows progress, the id of its job. */
const running = new Observable({})

/** Call an operation that reports progress. A `JobProgress` of the same `place` shows it. */
export async function runJob(place, operation, args) {
  const job = `panel-${Math.random().toString(36).slice(2)}`
  running.set({ ...running.value, [place]: job })
  try {
    return await change(operation, { ...args, job })
  } finally {
    running.set({ ...running.value, [place]: undefined })
  }
}

export function JobProgress({ place }) {
  const job = useObserved(running)[place]
  return job && html`<${Watched} key=${job} job=${job} />`
}

function Watched({ job }) {
  const { stage = 'idle', done, total } = useReply('progress', { job }, WATCH_MS).data ?? {}
  const count = total ? `${number(done)} / ${number(total)}` : done ? number(done) : ''
  return html`
    <${Progress} label="${t(`stage_${stage}`)} ${count}" share=${total ? done / total : null} />
  `
}
