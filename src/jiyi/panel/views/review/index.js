// Review: one inbox for all that awaits the owner, and the history of each sort.

import { call } from '../../lib/api.js'
import { daysUntil } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { useLoaded } from '../../lib/replies.js'
import { t } from '../../lib/words.js'
import { TabbedPage } from '../../ui/layout.js'
import { Empty, Loaded } from '../../ui/states.js'
import { Bulk } from './bulk.js'
import { DreamRequest } from './dream-request.js'
import { Inbox } from './inbox.js'
import { concernItem, dreamItem, judgementItem, proposalItem, questionItem } from './items.js'

const MOST = 1000
const CONCERN_STATES = ['pending', 'open', 'cooled', 'done', 'dropped']

const SECTIONS = {
  inbox: () => html`<${Items} name="inbox" load=${awaiting} />`,
  concerns: () => html`<${Items} name="concerns" load=${allConcerns} />`,
  judgements: () => html`<${Items} name="judgements" load=${allJudgements} />`,
  dreams: () => html`<${DreamRequest} /><${Items} name="dreams" load=${allDreams} />`,
  passed: () => html`<${Items} name="passed" load=${passedOver} />`,
}

export default function Review({ section }) {
  return html`<${TabbedPage} view="review" section=${section} sections=${SECTIONS} />`
}

function Items({ name, load }) {
  const empty = html`
    <${Empty} icon="review" title=${t(`no_${name}`)} hint=${t(`no_${name}_hint`)} />
  `
  const inbox = items =>
    items.length > 0 ? html`<${Bulk} items=${items} /><${Inbox} items=${items} />` : empty
  return html`<${Loaded} reply=${useLoaded(load)}>${inbox}<//>`
}

/** What `pulse` counts as awaiting. A pending concern is here as its proposal. */
async function awaiting() {
  const [proposals, { questions }, concerns, judgements, dreams] = await Promise.all([
    list('proposals'),
    call('questions'),
    list('concerns', { states: ['open'] }),
    list('judgements'),
    list('dreams', { state: 'unconfirmed' }),
  ])
  return [
    ...proposals.map(proposalItem),
    ...questions.map(questionItem),
    ...concerns.filter(each => each.due && daysUntil(each.due) <= 0).map(concernItem),
    ...judgements.filter(each => each.ruling?.by !== 'user').map(judgementItem),
    ...dreams.map(dreamItem),
  ]
}

async function allConcerns() {
  const concerns = await list('concerns', { states: CONCERN_STATES })
  const rank = concern => CONCERN_STATES.indexOf(concern.state)
  return concerns.sort((a, b) => rank(a) - rank(b)).map(concernItem)
}

async function allJudgements() {
  return (await list('judgements')).map(judgementItem)
}

async function allDreams() {
  return (await list('dreams')).map(dreamItem)
}

async function passedOver() {
  const lists = ['shelved', 'rejected'].map(state => list('proposals', { state }))
  return (await Promise.all(lists)).flat().map(proposalItem)
}

async function list(operation, args = {}) {
  return (await call(operation, { ...args, limit: MOST }))[operation]
}
