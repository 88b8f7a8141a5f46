// The address names the view and its section. What is searched for stays out of the history.

import { isEmbedded } from './host.js'
import { Observable } from './observable.js'

export const route = new Observable(read())

addEventListener('hashchange', () => route.set(read()))

// A frame's history is its host's too, whose Back button must not leaf through the panel.
addEventListener('click', event => {
  const link = isEmbedded && event.target.closest('a[href^="#"]')
  if (!link) return
  event.preventDefault()
  location.replace(link.href)
})

function read() {
  const [, view, section] = location.hash.split('/')
  return { view, section }
}
