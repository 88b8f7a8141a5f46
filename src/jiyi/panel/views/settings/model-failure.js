// Why the last call to the model failed, if it did, and when the next is due.

import { moment } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { Notice } from '../../ui/states.js'

export function ModelFailure({ last_failure, next_try }) {
  if (!last_failure) return null
  return html`
    <${Notice} tone="warning">
      ${t('reflection.failure', { cause: t(`reflection.${last_failure}`) })}
      ${next_try && t('reflection.retry', { time: moment(next_try) })}
    <//>
  `
}
