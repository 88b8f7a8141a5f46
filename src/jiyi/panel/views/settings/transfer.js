// Bring memory in, and take it out.

import { html, useState } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { WorkspaceField } from '../../record/workspace-field.js'
import { Button } from '../../ui/button.js'
import { Check, Field, Form } from '../../ui/form.js'
import { Card } from '../../ui/layout.js'
import { Notice } from '../../ui/states.js'
import { importAfterPreview, Report } from './importing.js'
import { JobProgress, runJob } from './job.js'
import { filePath, unquoted } from './paths.js'
import { Predecessor, useSurvey } from './predecessors.js'

const SUFFIXES = { jsonl: '.jsonl', json: '.json', markdown: '.md', csv: '.csv' }
const FORMATS = Object.keys(SUFFIXES)

export function Transfer() {
  const found = useSurvey()
  const offer = each => html`<${Predecessor} key=${each.name} found=${each} />`
  return html`
    ${found.predecessors.map(offer)}
    <div class="columns">
      <${Import} conversations=${found.conversations} folder=${found.conversations_path} />
      <${Export} />
    </div>
  `
}

function Import({ conversations, folder }) {
  const [report, setReport] = useState()
  const bring = async args => setReport(await importAfterPreview('import', args))
  const submit = ({ path, skip_bad }) =>
    bring({ path: filePath(path), skip_bad: Boolean(skip_bad) })
  const past = html`<${Button} onClick=${() => bring({ path: folder })}>${t('import_look')}<//>`
  return html`
    <${Card} title=${t('import')} lead=${t('import_lead')}>
      ${
        conversations > 0 &&
        html`<${Notice} action=${past}>${t('past_conversations', { count: conversations })}<//>`
      }
      <${Form} action=${t('import_look')} submit=${submit}>
        <${Field} name="path" label=${t('import_path')} hint=${t('import_path_hint')} required />
        <${Check} name="skip_bad" label=${t('skip_bad')} />
      <//>
      <${JobProgress} place="import" />
      <div role="status">${report && html`<${Report} report=${report} />`}</div>
    <//>
  `
}

function Export() {
  const [exported, setExported] = useState()
  const submit = async ({ path, format, workspace }) => {
    const file = path.trim() ? filePath(path) : undefined
    const args = { path: file, format, workspace: workspace || undefined }
    setExported(await runJob('export', 'export', args))
  }
  const formats = FORMATS.map(format => [format, t(`format_${format}`)])
  return html`
    <${Card} title=${t('export')} lead=${t('export_lead')}>
      <${Form} action=${t('export')} submit=${submit}>
        <${Field} name="format" label=${t('format')} options=${formats} />
        <${WorkspaceField} none=${t('any_workspace')} />
        <${Field}
          name="path"
          label=${t('export_path')}
          hint=${t('export_path_hint')}
          onInput=${followSuffix}
        />
      <//>
      <${JobProgress} place="export" />
      <div role="status">
        ${exported && html`<${Notice}><span class="said">${t('exported', exported)}</span><//>`}
      </div>
    <//>
  `
}

function followSuffix({ target: { value, form } }) {
  const name = unquoted(value).toLowerCase()
  const format = FORMATS.find(each => name.endsWith(SUFFIXES[each]))
  if (format) form.elements.format.value = format
}
