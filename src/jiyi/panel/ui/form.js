// Forms and their fields.

import { html, useId, useState } from '../lib/preact.js'
import { Button } from './button.js'
import { Notice } from './states.js'

/** `submit` receives the fields' values by name. A failure shows beside what was typed. */
export function Form({ submit, action, tone = 'primary', beside, disabled, children }) {
  const [{ busy, error }, setState] = useState({})

  async function onSubmit(event) {
    event.preventDefault()
    if (busy) return
    setState({ busy: true })
    try {
      await submit(Object.fromEntries(new FormData(event.target)))
      setState({})
    } catch (error) {
      setState({ error })
    }
  }

  function onKeyDown(event) {
    const sends = event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !disabled
    if (sends) event.currentTarget.requestSubmit()
  }

  return html`
    <form class="stack" onSubmit=${onSubmit} onKeyDown=${onKeyDown}>
      ${children}
      ${error && html`<${Notice} tone="danger">${error.message}<//>`}
      <div class="actions">
        ${beside}
        <${Button} type="submit" tone=${tone} busy=${busy} disabled=${disabled}>${action}<//>
      </div>
    </form>
  `
}

/** An input, or with `rows` a text area, or with `options` a choice, under its label. */
export function Field({ label, hint, options, first, ...rest }) {
  const id = useId()
  const control = { id, 'aria-describedby': hint && `${id}-hint`, 'data-first': first, ...rest }
  const Tag = options ? Select : rest.rows ? 'textarea' : 'input'
  return html`
    <div class="field">
      <label for=${id}>${label}</label>
      <${Tag} autocomplete="off" options=${options} ...${control} />
      ${hint && html`<small id="${id}-hint">${hint}</small>`}
    </div>
  `
}

/** `options` are pairs of a value and its label. */
export function Select({ options, defaultValue, ...rest }) {
  const option = ([value, label]) => html`
    <option value=${value} defaultSelected=${value === defaultValue}>${label}</option>
  `
  return html`<select ...${rest}>${options.map(option)}</select>`
}

export function Check({ name, label }) {
  return html`<label class="check"><input type="checkbox" name=${name} />${label}</label>`
}
