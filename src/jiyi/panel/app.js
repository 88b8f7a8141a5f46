// The frame around the views: navigation, what is wrong, and what opens above them.

import { isBare } from './lib/host.js'
import { useObserved } from './lib/observable.js'
import {
  html,
  render,
  useEffect,
  useErrorBoundary,
  useLayoutEffect,
  useState,
} from './lib/preact.js'
import { outage, pulse, watchKernel } from './lib/pulse.js'
import { route } from './lib/router.js'
import { language, t } from './lib/words.js'
import { Drawer } from './record/drawer.js'
import { Prompts } from './ui/ask.js'
import { Icon } from './ui/icon.js'
import { Failure, Outage } from './ui/states.js'
import { Toasts } from './ui/toasts.js'
import Home from './views/home/index.js'

const VIEWS = {
  home: async () => ({ default: Home }),
  memories: () => import('./views/memories/index.js'),
  review: () => import('./views/review/index.js'),
  why: () => import('./views/why/index.js'),
  notebook: () => import('./views/notebook/index.js'),
  settings: () => import('./views/settings/index.js'),
}

export function start() {
  watchKernel()
  render(html`<${App} />`, document.body)
}

function App() {
  const { view, section } = useObserved(route)
  const problem = useObserved(outage)
  const name = Object.hasOwn(VIEWS, view) ? view : 'home'
  return html`
    <div class="app" key=${useObserved(language)}>
      ${!isBare && html`<${Navigation} current=${name} />`}
      <main>
        ${problem && html`<${Outage} problem=${problem} />`}
        <div hidden=${Boolean(problem)}>
          <${View} key=${name} name=${name} section=${section} />
        </div>
      </main>
      <${Drawer} />
      <${Prompts} />
      <${Toasts} />
    </div>
  `
}

function Navigation({ current }) {
  const awaiting = useObserved(pulse)?.awaiting
  const link = name => html`
    <a href="#/${name}" aria-current=${name === current ? 'page' : undefined}>
      <${Icon} name=${name} />
      <span>${t(`nav_${name}`)}</span>
      ${name === 'review' && awaiting > 0 && html`<span class="count">${awaiting}</span>`}
    </a>
  `
  return html`
    <header class="masthead">
      <span class="brand"><img src="icon.svg" alt="" />${t('brand')}</span>
      <nav aria-label=${t('nav')}>${Object.keys(VIEWS).map(link)}</nav>
    </header>
  `
}

/** Each view's code is fetched when it is first shown, and a fault in one spares the others. */
function View({ name, section }) {
  const [{ Loaded, error }, setState] = useState({})
  const [crash] = useErrorBoundary()
  useEffect(() => void scrollTo(0, 0), [])
  // Before the frame is painted, so that the kernel works while the browser does.
  useLayoutEffect(() => {
    VIEWS[name]().then(
      module => setState({ Loaded: module.default }),
      () => setState({ error: new Error(t('view_not_loaded')) }),
    )
  }, [])
  const failure = crash ?? error
  if (failure) return html`<${Failure} error=${failure} onRetry=${() => location.reload()} />`
  return Loaded && html`<${Loaded} section=${section} />`
}
