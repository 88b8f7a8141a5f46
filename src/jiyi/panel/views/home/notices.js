// What the owner should know before anything else.

import { useObserved } from '../../lib/observable.js'
import { html } from '../../lib/preact.js'
import { pulse } from '../../lib/pulse.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Notice } from '../../ui/states.js'
import { Encoder } from '../settings/encoder.js'
import { Predecessor } from '../settings/predecessors.js'

export function Notices() {
  const { encoder, background_error: cause } = useObserved(pulse) ?? {}
  const predecessors = useReply('predecessors').data?.predecessors ?? []
  // Loading from the disk is over in a moment, and is not worth a notice.
  const isLacking =
    encoder?.wanted && (encoder.state === 'unavailable' || encoder.downloaded !== null)
  return html`
    ${isLacking && html`<${Encoder} encoder=${encoder} />`}
    ${cause && html`<${Notice} tone="warning">${t('background_failed', { cause })}<//>`}
    ${predecessors.map(each => html`<${Predecessor} key=${each.name} predecessor=${each} offerOnly />`)}
  `
}
