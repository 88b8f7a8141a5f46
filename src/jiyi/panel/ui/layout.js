// The parts that pages are made of.

import { isBare } from '../lib/host.js'
import { html, useId } from '../lib/preact.js'
import { t } from '../lib/words.js'

export function Page({ title, lead, action, children }) {
  return html`
    <div class="page">
      <div class=${isBare ? 'unseen' : 'spread'}>
        <div>
          <h1>${title}</h1>
          ${lead && html`<p class="muted">${lead}</p>`}
        </div>
        ${action}
      </div>
      ${children}
    </div>
  `
}

/** A page with tabs. `sections` has a component for each, of which the first is the default. */
export function TabbedPage({ view, section, sections }) {
  const names = Object.keys(sections)
  const current = names.includes(section) ? section : names[0]
  const tab = name => html`
    <a href="#/${view}/${name}" aria-current=${name === current ? 'page' : undefined}>
      ${t(`tab_${name}`)}
    </a>
  `
  return html`
    <${Page} title=${t(`nav_${view}`)}>
      <nav class="tabs" aria-label=${t(`nav_${view}`)}>${names.map(tab)}</nav>
      ${!isBare && html`<p class="muted">${t(`lead_${current}`)}</p>`}
      <${sections[current]} key=${current} />
    <//>
  `
}

export function Card({ title, lead, action, children }) {
  const id = useId()
  return html`
    <section class="card stack" aria-labelledby=${id}>
      <div class="spread">
        <div>
          <h2 id=${id}>${title}</h2>
          ${lead && html`<p class="muted">${lead}</p>`}
        </div>
        ${action}
      </div>
      ${children}
    </section>
  `
}

/** `entries` are pairs of a term and its value. Those without a value are left out. */
export function Terms({ entries }) {
  const entry = ([term, value]) => html`<dt>${term}</dt><dd class="said">${value}</dd>`
  return html`<dl class="terms">${entries.filter(([, value]) => value).map(entry)}</dl>`
}

/** `tone` is good, warning or danger. */
export function Tag({ tone, children }) {
  return html`<span class="tag" data-tone=${tone}>${children}</span>`
}
