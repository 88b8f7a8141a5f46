// What is shown in place of content: while waiting, when there is none, and when it failed.

import { isEmbedded } from '../lib/host.js'
import { html } from '../lib/preact.js'
import { refresh } from '../lib/pulse.js'
import { t } from '../lib/words.js'
import { Button } from './button.js'
import { Icon } from './icon.js'

/** Gives a reply's data to its child, which is a function, once there is some. */
export function Loaded({ reply, children }) {
  if (reply.error) return html`<${Failure} error=${reply.error} />`
  if (reply.data) return children(reply.data)
  return html`<div class="loading" role="progressbar" aria-label=${t('loading')} />`
}

export function Empty({ icon = 'memories', title, hint, children }) {
  return html`
    <div class="empty">
      <${Icon} name=${icon} />
      <strong>${title}</strong>
      ${hint && html`<p>${hint}</p>`}
      ${children}
    </div>
  `
}

export function NoMemories() {
  return html`
    <${Empty} title=${t('home_empty')} hint=${t('home_empty_hint')}>
      <a href="#/settings/transfer">${t('home_empty_import')}</a>
    <//>
  `
}

export function Notice({ tone = 'plain', action, children }) {
  return html`
    <div class="notice" data-tone=${tone} role=${tone === 'danger' ? 'alert' : undefined}>
      ${tone !== 'plain' && html`<${Icon} name="warning" />`}
      <div>${children}</div>
      ${action}
    </div>
  `
}

export function Failure({ error, onRetry = refresh }) {
  const retry = html`<${Button} onClick=${onRetry}>${t('try_again')}<//>`
  return html`<${Notice} tone="danger" action=${retry}>${error.message}<//>`
}

export function Outage({ problem: { kind, message } }) {
  const remedy = kind === 'failing' ? 'doctor' : isEmbedded ? 'host' : 'reopen'
  return html`
    <div class="empty outage" role="alert">
      <${Icon} name="warning" />
      <h1>${t(`outage_${kind}`)}</h1>
      ${kind === 'failing' && html`<p>${message}</p>`}
      <p>${t(`remedy_${remedy}`)}</p>
      <code>${remedy === 'reopen' ? 'jiyi ui' : 'jiyi doctor'}</code>
      <${Button} onClick=${refresh}>${t('try_again')}<//>
    </div>
  `
}

/** A bar for long work. Without a `share`, it only shows that work goes on. */
export function Progress({ label, share }) {
  const known = share == null ? {} : { value: share }
  return html`
    <label class="progress">${label}<progress key=${share == null} ...${known} /></label>
  `
}
