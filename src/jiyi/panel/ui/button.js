// A button whose work may take a while, or fail.

import { html, useState } from '../lib/preact.js'
import { Icon } from './icon.js'
import { reportFailure } from './toasts.js'

/** `tone` is primary, danger or quiet. With `label` and no children, it shows only its icon. */
export function Button({ onClick, icon, tone, label, busy, children, type = 'button', ...rest }) {
  const [running, setRunning] = useState(false)

  async function click(event) {
    if (running || !onClick) return
    setRunning(true)
    try {
      await onClick(event)
    } catch (error) {
      reportFailure(error)
    }
    setRunning(false)
  }

  return html`
    <button
      class="button"
      type=${type}
      data-tone=${tone}
      aria-busy=${running || busy}
      aria-label=${label}
      title=${label}
      onClick=${click}
      ...${rest}
    >
      ${icon && html`<${Icon} name=${icon} />`}${children}
    </button>
  `
}
