// The folders that memory works in: seal one, switch it off, or merge it into another.

import { change } from '../../lib/changes.js'
import { folderName } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Time } from '../../record/parts.js'
import { ask } from '../../ui/ask.js'
import { Button } from '../../ui/button.js'
import { Field, Select, WHOLE_PATH } from '../../ui/form.js'
import { Card, Tag, Terms } from '../../ui/layout.js'
import { Loaded } from '../../ui/states.js'
import { reportFailure, toast } from '../../ui/toasts.js'

const MODES = ['open', 'work_only', 'sealed', 'off']

export function Workspaces() {
  const action = html`<${Button} icon="add" onClick=${addFolder}>${t('add_folder')}<//>`
  const list = ({ workspaces }) => {
    if (workspaces.length === 0) return html`<p class="muted">${t('no_workspaces')}</p>`
    return html`<ul class="lines options">${workspaces.map(row)}</ul>`
  }
  const meanings = MODES.map(mode => [t(`mode_${mode}`), t(`mode_${mode}_means`)])
  return html`
    <${Card} title=${t('tab_workspaces')} action=${action}>
      <${Loaded} reply=${useReply('workspaces')}>${list}<//>
    <//>
    <${Card} title=${t('modes')}><${Terms} entries=${meanings} /><//>
  `
}

function row({ workspace, mode, records, last_used, exists }, _place, all) {
  const name = folderName(workspace)
  const others = all.map(each => each.workspace).filter(each => each !== workspace)
  return html`
    <li key=${workspace}>
      <div class="said">
        <strong>${name}</strong>
        <small>${workspace}</small>
        <span class="meta">
          <span>${t('records_count', { count: records })}</span>
          ${last_used && html`<${Time} at=${last_used} />`}
          ${!exists && html`<${Tag} tone="warning">${t('folder_gone')}<//>`}
        </span>
      </div>
      <div class="toolbar">
        <${Select}
          aria-label=${t('mode_of', { name })}
          options=${modeOptions()}
          value=${mode}
          onChange=${event => setMode({ workspace, mode: event.target.value }).catch(reportFailure)}
        />
        <${Button} disabled=${records === 0} onClick=${() => merge(workspace, others)}>
          ${t('merge')}
        <//>
      </div>
    </li>
  `
}

async function setMode(values) {
  await change('set_workspace', values)
  toast(t('saved'))
}

function addFolder() {
  const body = html`
    <${Field}
      name="workspace"
      label=${t('folder_path')}
      hint=${t('add_folder_hint')}
      pattern=${WHOLE_PATH}
      required
      first
    />
    <${Field} name="mode" label=${t('mode')} options=${modeOptions()} defaultValue="sealed" />
  `
  return ask({ title: t('add_folder'), body, action: t('save'), submit: setMode })
}

async function merge(source, others) {
  const body = html`
    <p class="muted">${t('merge_means', { source })}</p>
    <${Field} name="target" label=${t('merge_target')} list="merge-targets" required first />
    <datalist id="merge-targets">${others.map(each => html`<option value=${each} />`)}</datalist>
  `
  const submit = values => change('move_workspace', { source, ...values })
  if (await ask({ title: t('merge'), body, action: t('merge'), submit })) toast(t('merged'))
}

function modeOptions() {
  return MODES.map(mode => [mode, t(`mode_${mode}`)])
}
