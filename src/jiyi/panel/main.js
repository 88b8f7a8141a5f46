// The panel's start. It is the same page in a tab of its own and in a frame inside DSH.

import { signIn } from './lib/api.js'
import { followHost } from './lib/host.js'

// Signing in and fetching the words need not wait for the rest of the code.
const [{ start }] = await Promise.all([import('./app.js'), signIn(), followHost()])
start()
