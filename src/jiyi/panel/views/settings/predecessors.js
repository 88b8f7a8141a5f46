// Another memory plugin has been noticed: offer to bring its memory over in one step.

import { change } from '../../lib/changes.js'
import { html, useState } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { Notice } from '../../ui/states.js'
import { Report } from './importing.js'
import { JobProgress, runJob } from './job.js'

/** With `offerOnly`, it shows only while the plugin is on, and then what came across. */
export function Predecessor({ predecessor: { name, store, plugin, problem }, offerOnly }) {
  const [migrated, setMigrated] = useState()
  if (offerOnly && plugin !== 'on' && !migrated) return null

  const migrate = async () => setMigrated(await runJob(name, 'migrate', { name }))
  const switchOn = () => change('switch_predecessor', { name, on: true })
  const moveKey = plugin === 'on' ? (store ? 'migrate' : 'switch_off') : 'import'
  const canMove = !problem && (plugin === 'on' || (store && !migrated))
  const actions = html`
    <div class="toolbar">
      ${plugin === 'off' && html`<${Button} onClick=${switchOn}>${t('switch_back_on')}<//>`}
      ${canMove && html`<${Button} tone="primary" onClick=${migrate}>${t(moveKey)}<//>`}
    </div>
  `
  return html`
    <${Notice} action=${actions}>
      <strong>${t(`predecessor_${plugin}`, { name })}</strong>
      <small class="said">${problem ?? (migrated && plugin === 'off' ? t('restart_dsh') : store)}</small>
      <${JobProgress} place=${name} />
    <//>
    ${migrated?.imported && html`<${Report} report=${migrated.imported} />`}
  `
}
