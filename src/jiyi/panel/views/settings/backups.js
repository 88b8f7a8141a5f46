// Backups: take one, restore one after it has been verified, or delete one.

import { call } from '../../lib/api.js'
import { change } from '../../lib/changes.js'
import { moment, size } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { ask } from '../../ui/ask.js'
import { Button } from '../../ui/button.js'
import { Card } from '../../ui/layout.js'
import { Loaded } from '../../ui/states.js'
import { toast } from '../../ui/toasts.js'

export function Backups() {
  const action = html`<${Button} onClick=${take}>${t('back_up')}<//>`
  const list = ({ backups }) => {
    if (backups.length === 0) return html`<p class="muted">${t('no_backups')}</p>`
    return html`<ul class="lines options">${backups.map(row)}</ul>`
  }
  return html`
    <${Card} title=${t('backups')} lead=${t('backups_lead')} action=${action}>
      <${Loaded} reply=${useReply('backups')}>${list}<//>
    <//>
  `
}

function row(backup) {
  const { name, path, reason, taken_at, bytes } = backup
  return html`
    <li key=${name}>
      <div class="said" title=${path}>
        <span>${moment(taken_at)}</span>
        <small>${t(`backup_${reason}`)} · ${size(bytes)}</small>
      </div>
      <div class="toolbar">
        <${Button} disabled=${reason === 'damaged'} onClick=${() => restore(backup)}>
          ${t('restore')}
        <//>
        <${Button}
          icon="forget"
          tone="quiet"
          label=${t('delete_backup')}
          onClick=${() => remove(backup)}
        />
      </div>
    </li>
  `
}

async function take() {
  await change('backup')
  toast(t('backed_up'))
}

async function restore({ name: backup, taken_at }) {
  const { records } = await call('verify_backup', { backup })
  const done = await ask({
    title: t('restore_title'),
    body: html`<p>${t('restore_means', { when: moment(taken_at), records })}</p>`,
    action: t('restore'),
    tone: 'danger',
    submit: () => change('restore', { backup }),
  })
  if (done) toast(t('backup_restored', done.result))
}

function remove({ name, taken_at }) {
  return ask({
    title: t('delete_backup'),
    body: html`<p>${t('delete_backup_means', { when: moment(taken_at) })}</p>`,
    action: t('delete'),
    tone: 'danger',
    submit: () => change('delete_backup', { name }),
  })
}
