// The bridge to Hindsight. Nothing is sent to an address before the owner has confirmed it.

import { change } from '../../lib/changes.js'
import { html, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { WorkspaceField } from '../../record/workspace-field.js'
import { ask } from '../../ui/ask.js'
import { Button } from '../../ui/button.js'
import { Check, Field, Form } from '../../ui/form.js'
import { Card, Terms } from '../../ui/layout.js'
import { Loaded, Notice } from '../../ui/states.js'
import { toast } from '../../ui/toasts.js'

export function Bridge() {
  // Hindsight's configuration may name another bank for each workspace.
  const [workspace, setWorkspace] = useState()
  const choose = event => setWorkspace(event.target.value || undefined)
  const page = ({ connected, earlier, suggested, error }) => html`
    ${error && html`<${Notice} tone="warning">${error}<//>`}
    ${connected && html`<${Connected} bank=${connected} />`}
    ${!connected && html`<${Off} suggested=${suggested} onWorkspace=${choose} />`}
    ${earlier.map(bank => html`<${Notice}>${t('bridge_earlier', bank)}<//>`)}
  `
  return html`<${Loaded} reply=${useReply('hindsight', { workspace })}>${page}<//>`
}

function Off({ suggested, onWorkspace }) {
  return html`
    <${Card} title=${t('bridge_off')} lead=${t(suggested ? 'bridge_suggested' : 'bridge_lead')}>
      <${Form} action=${t('connect')} submit=${connect}>
        <${WorkspaceField} none=${t('everywhere')} onChange=${onWorkspace} />
        <${Field}
          name="address"
          type="url"
          label=${t('bridge_address')}
          defaultValue=${suggested?.address}
          required
        />
        <${Field} name="bank" label=${t('bridge_bank')} defaultValue=${suggested?.bank} required />
        <${Field}
          name="token"
          type="password"
          autocomplete="new-password"
          label=${t('bridge_token')}
          hint=${suggested?.has_token ? t('bridge_has_token') : undefined}
        />
        <${Check} name="pull_on_start" label=${t('pull_on_start')} />
      <//>
    <//>
  `
}

function connect({ address, bank, token, workspace, pull_on_start }) {
  const args = {
    address,
    bank,
    token: token || undefined,
    workspace: workspace || undefined,
    pull_on_start: Boolean(pull_on_start),
  }
  return ask({
    title: t('connect_title'),
    body: html`<${Destination} bank=${args} /><p class="muted">${t('connect_means')}</p>`,
    action: t('connect_confirm'),
    submit: () => change('connect_hindsight', args),
  })
}

function Connected({ bank }) {
  return html`
    <${Card} title=${t('bridge_on')} lead=${t('bridge_pushed', bank)}>
      <${Destination} bank=${bank} />
      ${bank.to_withdraw > 0 && html`<${Notice} tone="warning">${t('to_withdraw', bank)}<//>`}
      <div class="toolbar">
        <${Button} onClick=${() => push(bank)}>${t('push')}<//>
        <${Button} onClick=${pull}>${t('pull')}<//>
        <${Button} tone="quiet" onClick=${disconnect}>${t('disconnect')}<//>
      </div>
    <//>
  `
}

function Destination({ bank: { address, bank, workspace } }) {
  const entries = [
    [t('bridge_address'), address],
    [t('bridge_bank'), bank],
    [t('workspace'), workspace],
  ]
  return html`<${Terms} entries=${entries} />`
}

async function push(bank) {
  const body = html`
    <${Destination} bank=${bank} />
    <p class="muted">${t('push_means')}</p>
    <${Check} name="messages" label=${t('push_messages')} />
  `
  const submit = ({ messages }) => change('push_hindsight', { messages: Boolean(messages) })
  const done = await ask({ title: t('push'), body, action: t('push'), submit })
  if (done) toast(t('pushed', done.result))
}

async function pull() {
  const body = html`<${Field} name="query" label=${t('pull_query')} hint=${t('pull_hint')} first />`
  const submit = ({ query }) => change('pull_hindsight', query.trim() ? { queries: [query] } : {})
  const done = await ask({ title: t('pull'), body, action: t('pull'), submit })
  if (done) toast(t('pulled', done.result))
}

function disconnect() {
  return ask({
    title: t('disconnect'),
    body: html`
      <p class="muted">${t('disconnect_means')}</p>
      <${Check} name="withdraw" label=${t('withdraw')} />
    `,
    action: t('disconnect'),
    submit: ({ withdraw }) => change('disconnect_hindsight', { withdraw: Boolean(withdraw) }),
  })
}
