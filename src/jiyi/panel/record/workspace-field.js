// A form's choice among the workspaces, if there are any.

import { folderName } from '../lib/format.js'
import { html } from '../lib/preact.js'
import { useReply } from '../lib/replies.js'
import { t } from '../lib/words.js'
import { Field } from '../ui/form.js'

/** `none` is the label for choosing none. */
export function WorkspaceField({ none, ...rest }) {
  const workspaces = useWorkspaceOptions()
  if (workspaces.length === 0) return null
  const options = [['', none], ...workspaces]
  return html`<${Field} name="workspace" label=${t('workspace')} options=${options} ...${rest} />`
}

/** Each by its folder's name, or by its whole path if it has a namesake. */
export function useWorkspaceOptions() {
  const keys = useReply('workspaces').data?.workspaces.map(each => each.workspace) ?? []
  const isUnique = key => keys.filter(each => folderName(each) === folderName(key)).length === 1
  return keys.map(key => [key, isUnique(key) ? folderName(key) : key])
}
