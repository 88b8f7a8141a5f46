// A value that several components share.

import { useLayoutEffect, useState } from './preact.js'

export class Observable {
  #listeners = new Set()

  constructor(value) {
    this.value = value
  }

  set(value) {
    this.value = value
    for (const listener of this.#listeners) listener(value)
  }

  /** Returns a function that ends the subscription. */
  subscribe(listener) {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }
}

export function useObserved(observable) {
  const [, show] = useState(observable.value)
  useLayoutEffect(() => observable.subscribe(show), [observable])
  return observable.value
}
