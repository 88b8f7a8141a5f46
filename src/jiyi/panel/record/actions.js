// What the owner can do to records, one at a time or in bulk.

import { call } from '../lib/api.js'
import { change } from '../lib/changes.js'
import { Observable } from '../lib/observable.js'
import { html } from '../lib/preact.js'
import { t } from '../lib/words.js'
import { ask } from '../ui/ask.js'
import { Button } from '../ui/button.js'
import { Field } from '../ui/form.js'
import { toast } from '../ui/toasts.js'
import { Footprint } from './footprint.js'
import { PINNED } from './parts.js'
import { WorkspaceField } from './workspace-field.js'

export const FACT_KINDS = [
  'name',
  'identity',
  'preference',
  'rule',
  'promise',
  'debt',
  'anchor',
  'note',
]
const LONGEST_FACT = 400

export function AddButton() {
  return html`<${Button} icon="add" tone="primary" onClick=${add}>${t('add')}<//>`
}

async function add() {
  const body = html`
    <${Field} name="text" label=${t('add_text')} hint=${t('add_hint')} rows="3" required first />
    <${WorkspaceField} none=${t('everywhere')} />
  `
  const submit = values => change('remember', values)
  const done = await ask({ title: t('add'), body, action: t('remember'), submit })
  if (done) toast(t(done.result.id ? 'added' : 'not_added'))
}

/** Ask for a fact in the owner's words, starting from `text`. */
export function askForWords({ title, action, text, hint, submit }) {
  const body = html`
    <${Field}
      name="text"
      label=${t('edit_text')}
      hint=${hint}
      defaultValue=${text}
      rows="3"
      maxlength=${LONGEST_FACT}
      required
      first
    />
  `
  return ask({ title, body, action, submit })
}

/** Resolves to the id of what now stands in the record's place. */
export async function edit({ id, kind, text }) {
  const hint = t(kind === 'message' ? 'edit_message_hint' : 'edit_hint')
  const submit = values => change('edit', { id, ...values })
  const done = await askForWords({ title: t('edit'), action: t('save'), text, hint, submit })
  if (done) toast(t('saved'))
  return done?.result.ids[0]
}

export async function pin(ids) {
  for (const id of ids.slice(1)) await call('mark', { id, importance: PINNED })
  await change('mark', { id: ids[0], importance: PINNED })
  toast(t('pinned_count', { count: ids.length }))
}

export async function archive(ids) {
  await change('archive', { ids })
  toast(t('archived_count', { count: ids.length }), () => restore(ids))
}

export async function restore(ids) {
  await change('unarchive', { ids })
  toast(t('restored_count', { count: ids.length }))
}

/** Show all that would go. `erase` is given the arguments that take exactly that, or nothing. */
export async function forget(ids, erase = args => change('forget', args)) {
  const shown = new Observable(await call('preview', { ids }))

  async function submit() {
    const expect = shown.value.checksum
    shown.set(await call('preview', { ids }))
    if (shown.value.checksum !== expect) throw new Error(t('forget_changed'))
    return erase({ ids, expect })
  }

  const done = await ask({
    title: t('forget_title'),
    body: html`<${Footprint} shown=${shown} />`,
    action: t('forget_for_good'),
    tone: 'danger',
    submit,
  })
  if (done) toast(t('forgotten'))
}
