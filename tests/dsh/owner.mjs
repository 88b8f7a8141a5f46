// A DSH plugin for tests. It answers approvals as the owner would in the browser: with a yes while
// the file `consent` exists, and otherwise with a no.

import { existsSync } from 'node:fs'

export function apply(ctx, { consent }) {
  ctx.on('approval/request', () => (existsSync(consent) ? 'allowed-once' : 'rejected'))
}
