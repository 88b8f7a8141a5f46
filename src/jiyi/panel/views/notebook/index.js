// What Jiyi keeps beside single memories.

import { html } from '../../lib/preact.js'
import { TabbedPage } from '../../ui/layout.js'
import { Feed } from './feed.js'
import { Ledger } from './ledger.js'
import { Persona } from './persona.js'
import { Projects } from './projects.js'
import { Quiz } from './quiz.js'

const SECTIONS = { projects: Projects, ledger: Ledger, persona: Persona, quiz: Quiz, feed: Feed }

export default function Notebook({ section }) {
  return html`<${TabbedPage} view="notebook" section=${section} sections=${SECTIONS} />`
}
