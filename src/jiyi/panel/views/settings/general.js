// Switches and budgets.

import { html } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { Options } from './options.js'

const AUTOMATIC = ['capture', 'context', 'due', 'persona', 'scope']
const ABILITIES = ['read', 'write', 'projects', 'dream', 'feed']
const BUDGETS = ['recall_items', 'recall_chars', 'profile_chars', 'questions_per_conversation']

export function General() {
  return html`
    <div class="columns">
      <${Options} title=${t('automatic')} names=${AUTOMATIC} />
      <${Options} title=${t('abilities')} names=${ABILITIES} />
    </div>
    <${Options} title=${t('budgets')} lead=${t('budgets_lead')} names=${BUDGETS} />
  `
}
