// The folders that memory works in: seal one, switch it off, or merge it into another.

import { change } from '../../lib/changes.js'
import { folderName } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Time } from '../../record/parts.js'
import { ask } from '../../ui/ask.js'
import { Button } from '../../ui/button.js'
import { Field, Select } from '../../ui/form.js'
import { Card, Tag, Terms } from '../../ui/layout.js'
import { Loaded } from '../../ui/states.js'
import { reportFailure, toast } from '../../ui/toasts.js'
import { wholePath } from './paths.js'

/** From the most open to the most closed. */
const MODES = ['open', 'work_only', 'sealed', 'off']
const CLOSED = ['sealed', 'off']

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

function row(summary, _place, all) {
  const { workspace, mode, records, last_used, exists } = summary
  const name = folderName(workspace)
  const others = all.map(each => each.workspace).filter(each => each !== workspace)
  const above = strictestAbove(workspace, all)
  return html`
    <li key=${workspace}>
      <div class="said">
        <strong>${name}</strong>
        <small>${workspace}</small>
        <span class="meta">
          <span>${t('records_count', { count: records })}</span>
          ${last_used && html`<${Time} at=${last_used} />`}
          ${!exists && html`<${Tag} tone="warning">${t('folder_gone')}<//>`}
          ${above && html`<${Tag}>${inherited(above)}<//>`}
        </span>
      </div>
      <div class="toolbar">
        <${Select}
          aria-label=${t('mode_of', { name })}
          options=${modeOptions(above?.mode)}
          value=${mode}
          onChange=${event => choose(summary, event.target).catch(reportFailure)}
        />
        <${Button} disabled=${records === 0} onClick=${() => merge(workspace, others)}>
          ${t('merge')}
        <//>
      </div>
    </li>
  `
}

/** Of the folders that hold this one and are not open. None can be more open than that. */
function strictestAbove(workspace, all) {
  const holders = all.filter(each => each.mode !== 'open' && isBelow(workspace, each.workspace))
  return holders.sort((a, b) => MODES.indexOf(b.mode) - MODES.indexOf(a.mode))[0]
}

function isBelow(workspace, folder) {
  return workspace !== folder && workspace.startsWith(folder.replace(/\/?$/, '/'))
}

function inherited({ workspace, mode }) {
  return t('mode_inherited', { name: folderName(workspace), mode: t(`mode_${mode}`) })
}

/** One arrow key changes a choice, so letting a closed folder's memory out is asked about first. */
function choose({ workspace, mode }, select) {
  const chosen = { workspace, mode: select.value }
  if (!CLOSED.includes(mode) || CLOSED.includes(chosen.mode)) return setMode(chosen)
  select.value = mode
  return ask({
    title: t('unseal_title'),
    body: html`<p class="said">${t('unseal_means', { workspace })}</p>`,
    action: t('unseal'),
    tone: 'danger',
    submit: () => setMode(chosen),
  })
}

async function setMode(chosen) {
  const { mode } = await change('set_workspace', chosen)
  toast(mode === chosen.mode ? t('saved') : t('mode_outranked', { mode: t(`mode_${mode}`) }))
}

function addFolder() {
  const body = html`
    <${Field} name="path" label=${t('folder_path')} hint=${t('add_folder_hint')} required first />
    <${Field} name="mode" label=${t('mode')} options=${modeOptions()} defaultValue="sealed" />
  `
  const submit = ({ path, mode }) => setMode({ workspace: wholePath(path), mode })
  return ask({ title: t('add_folder'), body, action: t('save'), submit })
}

async function merge(source, others) {
  const body = html`
    <p class="muted">${t('merge_means', { source })}</p>
    <${Field} name="path" label=${t('merge_target')} list="merge-targets" required first />
    <datalist id="merge-targets">${others.map(each => html`<option value=${each} />`)}</datalist>
  `
  const submit = ({ path }) => {
    const target = others.includes(path) ? path : wholePath(path)
    return change('move_workspace', { source, target })
  }
  if (await ask({ title: t('merge'), body, action: t('merge'), submit })) toast(t('merged'))
}

function modeOptions(loosest = 'open') {
  return MODES.slice(MODES.indexOf(loosest)).map(mode => [mode, t(`mode_${mode}`)])
}
