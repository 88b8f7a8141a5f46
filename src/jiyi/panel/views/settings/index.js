// Settings, and the care of the data.

import { html } from '../../lib/preact.js'
import { TabbedPage } from '../../ui/layout.js'
import { Backups } from './backups.js'
import { Bridge } from './bridge.js'
import { Distillation } from './distillation.js'
import { General } from './general.js'
import { Storage } from './storage.js'
import { Transfer } from './transfer.js'
import { Workspaces } from './workspaces.js'

const SECTIONS = {
  general: General,
  distillation: Distillation,
  workspaces: Workspaces,
  transfer: Transfer,
  storage: () => html`<${Storage} /><${Backups} />`,
  bridge: Bridge,
}

export default function Settings({ section }) {
  return html`<${TabbedPage} view="settings" section=${section} sections=${SECTIONS} />`
}
