// Other memory plugins on this machine, and the one step that brings their memory over.

import { call } from '../../lib/api.js'
import { html, useEffect, useState } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { Button } from '../../ui/button.js'
import { Notice } from '../../ui/states.js'
import { reportFailure } from '../../ui/toasts.js'
import { Report } from './importing.js'
import { JobProgress, runJob } from './job.js'

/** Asked once, and not at each change to memory: it looks through all of DSH's conversations. */
export function useSurvey(onFailure = reportFailure) {
  const [survey, setSurvey] = useState({ predecessors: [], conversations: 0 })
  useEffect(() => void call('predecessors').then(setSurvey, onFailure), [])
  return survey
}

export function Predecessor({ found }) {
  const [{ predecessor, imported }, setState] = useState({ predecessor: found })
  const { name, store, plugin, problem } = predecessor

  const migrate = async () => setState(await runJob(name, 'migrate', { name }))
  const flip = async () => {
    setState({ predecessor: await call('switch_predecessor', { name, on: plugin === 'off' }) })
  }

  const canImport = store && !problem && !imported
  const canFlip = plugin === 'off' || (plugin === 'on' && !canImport)
  const importLabel = t(plugin === 'on' ? 'migrate' : 'import')
  const actions = html`
    <div class="toolbar">
      ${canFlip && html`<${Button} onClick=${flip}>${t(`flip_${plugin}`)}<//>`}
      ${canImport && html`<${Button} tone="primary" onClick=${migrate}>${importLabel}<//>`}
    </div>
  `
  return html`
    <${Notice} action=${actions}>
      <strong>${t(`predecessor_${plugin}`, { name })}</strong>
      <small class="said">${plugin === found.plugin ? (problem ?? store) : t('restart_dsh')}</small>
      <${JobProgress} place=${name} />
    <//>
    ${imported && html`<${Report} report=${imported} />`}
  `
}
