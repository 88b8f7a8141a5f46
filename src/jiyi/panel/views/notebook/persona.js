// The persona: an editor, and every version with what it changed.

import { change } from '../../lib/changes.js'
import { Observable, useObserved } from '../../lib/observable.js'
import { html } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { Time } from '../../record/parts.js'
import { Button } from '../../ui/button.js'
import { Field, Form } from '../../ui/form.js'
import { Card, Tag } from '../../ui/layout.js'
import { Loaded, Notice } from '../../ui/states.js'
import { toast } from '../../ui/toasts.js'
import { Difference } from './difference.js'

const LONGEST = 20_000

/** Unsaved text, and the version that it started from. It outlasts a visit to another view. */
const draft = new Observable(parent.jiyiPersonaDraft)

// DSH drops this frame without warning when it shows something else, so its window keeps a copy.
draft.subscribe(unsaved => (parent.jiyiPersonaDraft = unsaved))
addEventListener('beforeunload', event => draft.value && event.preventDefault())

export function Persona() {
  const page = ({ versions }) => html`
    <div class="columns">
      <${Editor} latest=${versions[0] ?? { version: 0, text: '' }} />
      <${Card} title=${t('versions')}>
        ${versions.length === 0 && html`<p class="muted">${t('no_versions')}</p>`}
        <ol class="timeline">${versions.map(version)}</ol>
      <//>
    </div>
  `
  return html`<${Loaded} reply=${useReply('persona', { limit: 50 })}>${page}<//>`
}

function Editor({ latest }) {
  const unsaved = useObserved(draft)
  const { text, version } = unsaved ?? latest
  const type = ({ target: { value } }) =>
    draft.set(value === latest.text ? undefined : { text: value, version })

  async function submit() {
    await change('set_persona', { text, version })
    draft.set(undefined)
    toast(t('saved'))
  }

  const discard = html`<${Button} onClick=${() => draft.set(undefined)}>${t('discard')}<//>`
  const rebase = () => draft.set({ text, version: latest.version })
  const keepMine = html`<${Button} onClick=${rebase}>${t('keep_mine')}<//>`
  return html`
    <div class="card">
      <${Form}
        action=${t('save')}
        submit=${submit}
        disabled=${!unsaved}
        beside=${unsaved && discard}
      >
        <${Field}
          label=${t('persona_text')}
          hint=${t('persona_hint')}
          placeholder=${t('persona_example')}
          rows="14"
          maxlength=${LONGEST}
          value=${text}
          onInput=${type}
        />
        ${
          version !== latest.version &&
          html`<${Notice} tone="warning" action=${keepMine}>${t('persona_moved')}<//>`
        }
      <//>
    </div>
  `
}

function version(each, place, all) {
  const restore = () => draft.set({ text: each.text, version: all[0].version })
  const standing =
    place === 0
      ? html`<${Tag} tone="good">${t('in_force')}<//>`
      : html`<button class="link" onClick=${restore}>${t('load_version')}</button>`
  return html`
    <li key=${each.id} class="stack tight">
      <span class="meta">
        <strong>${t('version', { number: each.version })}</strong>
        <${Time} at=${each.at} />
        ${standing}
      </span>
      <${Difference} before=${all[place + 1]?.text ?? ''} after=${each.text} open=${place === 0} />
    </li>
  `
}
