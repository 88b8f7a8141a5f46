// Where each project stands, and how it got there.

import { change } from '../../lib/changes.js'
import { folderName } from '../../lib/format.js'
import { html, useState } from '../../lib/preact.js'
import { useReply } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { speaker, Time } from '../../record/parts.js'
import { ask } from '../../ui/ask.js'
import { Button } from '../../ui/button.js'
import { Field } from '../../ui/form.js'
import { Card, Terms } from '../../ui/layout.js'
import { Empty, Loaded } from '../../ui/states.js'

const FIELDS = ['task', 'progress', 'next', 'blockers']
const LONGEST_FIELD = 200

export function Projects() {
  const cards = ({ projects }) => {
    if (projects.length === 0) {
      return html`
        <${Empty} icon="folder" title=${t('no_projects')} hint=${t('no_projects_hint')} />
      `
    }
    return projects.map(each => html`<${Project} key=${each.workspace} project=${each} />`)
  }
  return html`<${Loaded} reply=${useReply('projects', { limit: 200 })}>${cards}<//>`
}

function Project({ project }) {
  const [isOpen, setOpen] = useState(false)
  const action = html`<${Button} icon="edit" onClick=${() => edit(project)}>${t('edit')}<//>`
  const entries = FIELDS.map(name => [t(`project_${name}`), valueOf(project, name)])
  return html`
    <${Card} title=${folderName(project.workspace)} lead=${project.workspace} action=${action}>
      <${Terms} entries=${entries} />
      <details onToggle=${event => setOpen(event.target.open)}>
        <summary>${t('revisions', { count: project.revision })}</summary>
        ${isOpen && html`<${Revisions} workspace=${project.workspace} />`}
      </details>
    <//>
  `
}

function Revisions({ workspace }) {
  const revision = (each, place, all) => {
    const changed = FIELDS.filter(name => valueOf(each, name) !== valueOf(all[place + 1], name))
    const entries = changed.map(name => [t(`project_${name}`), valueOf(each, name) || t('cleared')])
    return html`
      <li key=${each.id} class="stack tight">
        <span class="meta">
          <strong>${t('revision', { number: each.revision })}</strong>
          <span>${speaker(each.by)}</span>
          <${Time} at=${each.at} />
        </span>
        <${Terms} entries=${entries} />
      </li>
    `
  }
  const timeline = ({ projects }) => html`<ol class="timeline">${projects.map(revision)}</ol>`
  return html`<${Loaded} reply=${useReply('projects', { workspace })}>${timeline}<//>`
}

function edit(project) {
  const { workspace, revision } = project
  const field = name => html`
    <${Field}
      name=${name}
      label=${t(`project_${name}`)}
      defaultValue=${valueOf(project, name)}
      maxlength=${LONGEST_FIELD}
      first=${name === FIELDS[0] || undefined}
    />
  `
  // Only what was changed is sent, so that each field keeps its author.
  const submit = values => {
    const changed = Object.entries(values).filter(([name, text]) => text !== valueOf(project, name))
    if (changed.length === 0) return undefined
    return change('update_project', { workspace, revision, ...Object.fromEntries(changed) })
  }
  return ask({ title: folderName(workspace), body: FIELDS.map(field), action: t('save'), submit })
}

function valueOf(project, name) {
  return project?.fields[name]?.value ?? ''
}
