// Language and colours follow DSH when the panel is inside it, and otherwise the browser.

import { speak } from './words.js'

/** Our colours, and the tokens of DSH's theme that they take. */
const TOKENS = {
  '--page': 'bg-base',
  '--surface': 'bg-layer-1',
  '--line': 'border-l2',
  '--text': 'label-primary',
  '--muted': 'label-secondary',
  '--hover': 'interactive-bg-hover',
}

export const isEmbedded = parent !== window
/** In DSH's settings, which have a navigation of their own. */
export const isBare = new URLSearchParams(location.search).has('bare')

export function followHost() {
  if (!isEmbedded) return speak(navigator.language)
  const { documentElement, body } = parent.document
  const observer = new MutationObserver(mirror)
  observer.observe(documentElement, { attributes: true })
  observer.observe(body, { attributes: true })
  addEventListener('pagehide', () => observer.disconnect())
  document.documentElement.dataset.host = isBare ? 'settings' : 'page'
  return mirror()
}

/** The settings that DSH's configuration fixes. They outrank the settings file. */
export async function hostSettings() {
  if (!isEmbedded) return {}
  const response = await fetch('../state')
  return response.ok ? (await response.json()).settings : {}
}

function mirror() {
  const { documentElement, body } = parent.document
  const theirs = parent.getComputedStyle(body)
  const ours = document.documentElement.style
  ours.colorScheme = body.hasAttribute('data-ds-dark-theme') ? 'dark' : 'light'
  for (const [name, token] of Object.entries(TOKENS)) {
    ours.setProperty(name, theirs.getPropertyValue(`--dsw-alias-${token}`))
  }
  return speak(documentElement.lang || navigator.language)
}
