// Narrow the list by layer, kind, workspace, status and time.

import { toDate } from '../../lib/format.js'
import { html } from '../../lib/preact.js'
import { t } from '../../lib/words.js'
import { FACT_KINDS } from '../../record/actions.js'
import { useWorkspaceOptions } from '../../record/workspace-field.js'
import { Select } from '../../ui/form.js'

export const NO_FILTERS = { layer: '', kind: '', workspace: '', status: 'active', time: '' }

const LAYERS = ['message', 'digest', 'fact', 'scene', 'portrait']
const STATUSES = ['active', 'pinned', 'outdated', 'archived']
const SPANS = ['1', '7', '30', '365', 'custom']

export function Filters({ filters, onChange }) {
  const named = (prefix, values) => values.map(value => [value, t(prefix + value)])
  const choices = {
    layer: named('layer_', LAYERS),
    kind: named('kinds.', FACT_KINDS),
    workspace: useWorkspaceOptions(),
    status: named('status_', STATUSES),
    time: named('span_', SPANS),
  }
  const set = name => event => onChange(withChoice(filters, name, event.target.value))
  const select = ([name, options]) => html`
    <${Select}
      aria-label=${t(name)}
      data-chosen=${filters[name] !== NO_FILTERS[name]}
      options=${name === 'status' ? options : [['', t(`any_${name}`)], ...options]}
      value=${filters[name]}
      onChange=${set(name)}
    />
  `
  const date = name => html`
    <input type="date" aria-label=${t(name)} value=${filters[name]} onChange=${set(name)} />
  `
  return html`
    <div class="filters">
      ${Object.entries(choices).map(select)}
      ${filters.time === 'custom' && ['first_day', 'last_day'].map(date)}
    </div>
  `
}

/** The arguments of `browse` that the filters stand for. */
export function asArguments({ layer, kind, workspace, status, time, first_day, last_day }) {
  const kinds = kind || layer ? [kind || layer] : undefined
  if (time !== 'custom') {
    return { kinds, workspace, status, since: time ? midnight(new Date(), 1 - time) : undefined }
  }
  const since = first_day ? midnight(toDate(first_day), 0) : undefined
  const until = last_day ? midnight(toDate(last_day), 1) : undefined
  return { kinds, workspace, status, since, until }
}

/** Only facts have kinds, so each of the two filters brings the other into line. */
function withChoice(filters, name, value) {
  const chosen = { ...filters, [name]: value }
  if (name === 'kind' && value) chosen.layer = 'fact'
  if (name === 'layer') chosen.kind = ''
  return chosen
}

function midnight(date, daysLater) {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater)
}
