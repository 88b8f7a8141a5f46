// Every import is shown first, and done only once the owner has seen what it brings.

import { html } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { KindCounts } from '../../record/footprint.js'
import { ask } from '../../ui/ask.js'
import { Notice } from '../../ui/states.js'
import { JobProgress, runJob } from './job.js'

const TALLIES = ['known', 'forgotten', 'withheld', 'masked', 'removed']

/** Resolves to the report of the import, or to undefined if the owner thought better of it. */
export async function importAfterPreview(place, args) {
  const preview = await runJob(place, 'import_file', { ...args, dry_run: true })
  const body = html`<${Report} report=${preview} /><${JobProgress} place="dialog" />`
  const submit = () => runJob('dialog', 'import_file', args)
  return (await ask({ title: t('import_preview'), body, action: t('import'), submit }))?.result
}

export function Report({ report }) {
  const total = Object.values(report.added).reduce((sum, count) => sum + count, 0)
  const tallies = TALLIES.filter(name => report[name] > 0)
  return html`
    <${Notice}>
      <div class="stack tight">
        <strong>${t(report.dry_run ? 'would_import' : 'imported', { count: total })}</strong>
        <span class="meta"><${KindCounts} counts=${report.added} /></span>
        ${report.added.proposal > 0 && html`<small>${t('import_proposals')}</small>`}
        ${tallies.map(name => html`<small>${t(`import_${name}`, { count: report[name] })}</small>`)}
        ${report.notes.map(note => html`<small class="said">${note}</small>`)}
      </div>
    <//>
  `
}
