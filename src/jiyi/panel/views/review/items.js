// Each sort of thing that is reviewed, as an item of the inbox:
// {id, sort, kind, text, at, workspace, tags, details, choices}. A choice is {label, run}.

import { change } from '../../lib/changes.js'
import { html } from '../../lib/preact.js'
import { lookUp, t } from '../../lib/words.js'
import { askForWords, forget } from '../../record/actions.js'
import { Due, RecordList } from '../../record/parts.js'
import { Tag, Terms } from '../../ui/layout.js'
import { toast } from '../../ui/toasts.js'

export function proposalItem(proposal) {
  const { action, text, targets, reason, state, due } = proposal
  return {
    ...proposal,
    sort: t(`proposal_${action}`),
    kind: action === 'forget' ? 'forget' : proposal.kind,
    text: text || targets.map(target => target.text).join('\n'),
    tags: html`<${Due} due=${due} />${state !== 'unconfirmed' && stateTag(state)}`,
    details: html`
      <p class="muted">${t(`doubt_${reason}`)}</p>
      ${action === 'replace' && related(t('would_replace'), targets)}
    `,
    choices: proposalChoices(proposal),
  }
}

function proposalChoices({ id, action, text, targets, state }) {
  const ids = [id]
  const approve = wording => change('approve', { ids, ...wording })
  const doomed = targets.map(target => target.id)
  const erase = { label: t('forget'), run: () => forget(doomed, () => approve()) }
  const reword = {
    label: t('edit'),
    run: () => askForWords({ title: t('edit'), action: t('approve'), text, submit: approve }),
  }
  return [
    action === 'forget' ? erase : choice('approve', 'approve', { ids }),
    state !== 'rejected' && choice(action === 'forget' ? 'keep' : 'reject', 'reject', { ids }),
    text && reword,
  ].filter(Boolean)
}

export function questionItem({ id, reason, words, at, options }) {
  // The options of "whose debt?" are people's names.
  const label = option =>
    lookUp(`option_${reason}_${option}`) ?? lookUp(`option_${option}`) ?? option
  const answer = option => ({
    label: label(option),
    run: () => decide(label(option), 'answer', { id, choice: option }),
  })
  return {
    id,
    at,
    sort: t(reason === 'guest' ? 'sort_guest' : 'sort_question'),
    kind: reason === 'guest' ? 'identity' : 'debt',
    text: words,
    details: html`<p class="muted">${t(`question_${reason}`)}</p>`,
    choices: options.map(answer),
  }
}

/** For each state of a concern, the states that it can be given, by their labels. */
const CONCERN_STEPS = {
  pending: { approve: 'open', reject: 'dropped' },
  open: { mark_done: 'done', drop: 'dropped' },
  cooled: { mark_done: 'done', drop: 'dropped', reopen: 'open' },
  done: { reopen: 'open' },
  dropped: { reopen: 'open' },
}

export function concernItem(concern) {
  const { id, state, due } = concern
  const back = state === 'open' ? { id, state } : undefined
  const step = ([label, next]) => choice(label, 'set_concern', { id, state: next }, back)
  const isLive = state === 'open' || state === 'pending'
  return {
    ...concern,
    sort: t('sort_concern'),
    kind: 'promise',
    tags: html`${isLive && html`<${Due} due=${due} />`}${state !== 'open' && stateTag(state)}`,
    choices: Object.entries(CONCERN_STEPS[state]).map(step),
  }
}

export function judgementItem(judgement) {
  const { id, conclusion, basis, disproof, ruling } = judgement
  const tone = ruling?.verdict === 'right' ? 'good' : 'danger'
  const entries = [
    [t('basis'), basis],
    [t('disproof'), disproof],
  ]
  return {
    ...judgement,
    sort: t('sort_judgement'),
    kind: 'judgement',
    text: conclusion,
    tags: ruling && html`<${Tag} tone=${tone}>${t(`ruled_${ruling.by}_${ruling.verdict}`)}<//>`,
    details: html`<${Terms} entries=${entries} />`,
    choices: ['right', 'wrong'].map(verdict => choice(verdict, 'verdict', { id, verdict })),
  }
}

const DREAM_STEPS = { confirm: 'approved', dismiss: 'rejected', unconfirm: 'unconfirmed' }

export function dreamItem(dream) {
  const { id, guess, basis, links, state, outdated } = dream
  const steps = Object.entries(DREAM_STEPS).filter(([, next]) => next !== state)
  const back = state === 'unconfirmed' ? { id, state } : undefined
  return {
    ...dream,
    sort: t('sort_dream'),
    kind: 'dream',
    text: guess,
    tags: html`${stateTag(state)}${outdated && html`<${Tag}>${t('status_outdated')}<//>`}`,
    details: html`<p class="muted said">${basis}</p>${related(t('dream_links'), links)}`,
    choices: steps.map(([label, next]) => choice(label, 'set_dream', { id, state: next }, back)),
  }
}

/** `back` are the arguments with which the same operation undoes it. */
function choice(key, operation, args, back = undefined) {
  return { label: t(key), run: () => decide(t(key), operation, args, back) }
}

async function decide(label, operation, args, back = undefined) {
  await change(operation, args)
  toast(t('decided', { choice: label }), back && (() => change(operation, back)))
}

function stateTag(state) {
  const tone = state === 'done' || state === 'approved' ? 'good' : undefined
  return html`<${Tag} tone=${tone}>${t(`state_${state}`)}<//>`
}

function related(title, records) {
  return html`
    <div class="related"><small>${title}</small><${RecordList} records=${records} /></div>
  `
}
