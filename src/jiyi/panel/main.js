// The panel's start. It is the same page in a tab of its own and in a frame inside DSH.

import { App } from './app.js'
import { signIn } from './lib/api.js'
import { followHost } from './lib/host.js'
import { html, render } from './lib/preact.js'
import { watchKernel } from './lib/pulse.js'

await Promise.all([signIn(), followHost()])
watchKernel()
render(html`<${App} />`, document.body)
