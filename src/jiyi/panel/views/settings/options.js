// A card of settings. Each is saved as soon as it is changed.

import { call } from '../../lib/api.js'
import { change } from '../../lib/changes.js'
import { hostSettings } from '../../lib/host.js'
import { html, useId, useLayoutEffect, useRef, useState } from '../../lib/preact.js'
import { useLoaded } from '../../lib/replies.js'
import { lookUp, t } from '../../lib/words.js'
import { Select } from '../../ui/form.js'
import { Card } from '../../ui/layout.js'
import { Loaded } from '../../ui/states.js'
import { toast } from '../../ui/toasts.js'

/** Settings that are one of a few values. The others take their control from their type. */
const CHOICES = {
  scope: ['user', 'session'],
  encoder: ['default', 'minilm', 'none'],
  distill_depth: [1, 2, 3],
}

export function Options({ title, lead, names, children }) {
  const rows = ({ values, fixed }) => {
    const row = name => html`
      <${Option}
        key=${name}
        name=${name}
        value=${fixed[name] ?? values[name]}
        isFixed=${name in fixed}
      />
    `
    return html`<ul class="lines options">${names.map(row)}</ul>`
  }
  return html`
    <${Card} title=${title} lead=${lead}>
      ${children}
      <${Loaded} reply=${useLoaded(load)}>${rows}<//>
    <//>
  `
}

async function load() {
  const [{ values }, fixed] = await Promise.all([call('configure'), hostSettings()])
  return { values, fixed }
}

function Option({ name, value, isFixed }) {
  const id = useId()
  const [problem, setProblem] = useState()
  // Shown until the kernel reports it, or a refresh meanwhile would flip a switch back.
  const [awaited, setAwaited] = useState()
  useLayoutEffect(() => setAwaited(undefined), [value])

  async function onSave(chosen) {
    if (name in CHOICES || typeof chosen === 'boolean') setAwaited(chosen)
    const refusal = await save(name, chosen).catch(error => error.message)
    setProblem(refusal)
    if (refusal) setAwaited(undefined)
    else toast(t('saved'))
  }

  const hint = isFixed ? t('fixed_by_host') : lookUp(`hint_${name}`)
  const shared = { id, 'aria-describedby': `${id}-hint`, disabled: isFixed }
  return html`
    <li>
      <div class="said">
        <label for=${id}>${t(`set_${name}`)}</label>
        <small id="${id}-hint">${hint}</small>
        ${problem && html`<small class="problem" role="alert">${problem}</small>`}
      </div>
      <${Control} name=${name} value=${awaited ?? value} onSave=${onSave} ...${shared} />
    </li>
  `
}

/** Resolves to why the value is not in force, if it is not. Null restores the default. */
async function save(name, value) {
  const { values } = await change('configure', { changes: { [name]: value } })
  const isOutranked = value !== null && name in values && String(values[name]) !== String(value)
  return isOutranked
    ? t('fixed_by_variable', { variable: `JIYI_${name.toUpperCase()}` })
    : undefined
}

function Control({ name, value, onSave, ...shared }) {
  if (name in CHOICES) {
    const options = CHOICES[name].map(choice => [choice, t(`${name}_${choice}`)])
    const choose = event => onSave(CHOICES[name][event.target.selectedIndex])
    return html`<${Select} options=${options} value=${value} onChange=${choose} ...${shared} />`
  }
  if (typeof value === 'boolean') {
    const flip = event => onSave(event.target.checked)
    return html`
      <input type="checkbox" role="switch" checked=${value} onChange=${flip} ...${shared} />
    `
  }
  return html`<${Typed} value=${value} onSave=${onSave} ...${shared} />`
}

/** It follows `value` only when that changes, so a refresh never takes away what is being typed. */
function Typed({ value, onSave, ...shared }) {
  const input = useRef()
  useLayoutEffect(() => {
    input.current.value = value ?? ''
  }, [value])
  // The kernel never gives a key back.
  const type = { number: 'number', string: 'text', undefined: 'password' }[typeof value]
  const autocomplete = type === 'password' ? 'new-password' : 'off'
  function send({ target }) {
    const typed = target.value.trim()
    // If the default is in force already, no new value comes to fill the field.
    if (!typed) target.value = value ?? ''
    return onSave(typed || null)
  }
  return html`
    <input ref=${input} type=${type} autocomplete=${autocomplete} onChange=${send} ...${shared} />
  `
}
