// What the owner should know before anything else.

import { useObserved } from '../../lib/observable.js'
import { html } from '../../lib/preact.js'
import { pulse } from '../../lib/pulse.js'
import { t } from '../../lib/words.js'
import { Notice } from '../../ui/states.js'
import { Encoder } from '../settings/encoder.js'
import { Predecessor, useSurvey } from '../settings/predecessors.js'

export function Notices() {
  const { encoder, background_error: cause } = useObserved(pulse) ?? {}
  // Nobody asked for the survey here, so its failure is left for the import page to report.
  const running = useSurvey(console.warn).predecessors.filter(each => each.plugin === 'on')
  // Loading from the disk is over in a moment, and is not worth a notice.
  const isLacking =
    encoder?.wanted && (encoder.state === 'unavailable' || encoder.downloaded !== null)
  return html`
    ${isLacking && html`<${Encoder} encoder=${encoder} />`}
    ${cause && html`<${Notice} tone="warning">${t('background_failed', { cause })}<//>`}
    ${running.map(each => html`<${Predecessor} key=${each.name} found=${each} />`)}
  `
}
