// The UI library. Whatever is put into an `html` template is text, and never markup.

import htm from '../vendor/htm/htm.mjs'
import { h } from '../vendor/preact/preact.mjs'

export { render } from '../vendor/preact/preact.mjs'
export * from '../vendor/preact/hooks.mjs'

export const html = htm.bind(h)
