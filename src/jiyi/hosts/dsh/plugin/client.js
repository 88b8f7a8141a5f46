// The shell's half in the browser: an entry in DSH's sidebar, a page, and a section of the
// settings. The last two only frame the panel, so that it is written once and cannot break DSH.
// DSH loads this file as a plain script, which can import nothing of ours.

window.__ModuleLoader__.load({
  id: 'dsh-jiyi',
  factory(require) {
    const { createElement: h, useSyncExternalStore } = require('react')

    const ID = 'jiyi'
    const POLL_MS = 3000
    const ICON = 'M8 1.6a6.4 6.4 0 1 0 0 12.8A6.4 6.4 0 0 0 8 1.6M4.6 7.4a3.5 3.5 0 0 1 2.8-2.8'
    const STYLES = {
      frame: { display: 'block', width: '100%', height: '100%', minHeight: 420, border: 0 },
      notice: {
        display: 'grid',
        placeContent: 'center',
        gap: 12,
        height: '100%',
        padding: 24,
        textAlign: 'center',
      },
      heading: { margin: 0, fontSize: 20 },
      line: { margin: 0, maxWidth: 560, overflowWrap: 'anywhere', color: token('label-secondary') },
      command: {
        justifySelf: 'center',
        padding: '8px 14px',
        borderRadius: 8,
        background: token('interactive-bg-hover'),
      },
    }

    /** The latest answer of the route `state`: {awaiting} or {trouble, cause}. */
    let state = { trouble: 'starting' }
    const listeners = new Set()

    function subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    }

    function useKernelState() {
      return useSyncExternalStore(subscribe, () => state)
    }

    async function get(route) {
      const response = await fetch(`${ID}/${route}`)
      if (!response.ok) throw new Error(`HTTP ${response.status}`)
      return response.json()
    }

    /** If DSH itself does not answer, it says so in its own way, and the last state stands. */
    async function poll() {
      const next = document.hidden ? state : await get('state').catch(() => state)
      if (JSON.stringify(next) === JSON.stringify(state)) return
      state = next
      for (const listener of listeners) listener()
    }

    function isDown({ trouble }) {
      return trouble !== undefined && trouble !== 'starting'
    }

    function token(name) {
      return `var(--dsw-alias-${name})`
    }

    function Glyph({ size }) {
      const now = useKernelState()
      const dot = isDown(now) ? token('state-error-primary') : now.awaiting > 0 && token('link')
      return h(
        'svg',
        { width: size, height: size, viewBox: '0 0 16 16', overflow: 'visible' },
        h('path', { d: ICON, fill: 'none', stroke: 'currentColor', strokeLinecap: 'round' }),
        dot && h('circle', { cx: 13.5, cy: 2.5, r: 3, fill: dot }),
      )
    }

    function Frame({ t, address }) {
      const now = useKernelState()
      if (now.trouble) return h(Notice, { t, ...now })
      return h('iframe', { src: `${ID}/panel/${address}`, title: t('title'), style: STYLES.frame })
    }

    function Notice({ t, trouble, cause }) {
      const line = text => h('p', { style: STYLES.line }, text)
      if (trouble === 'starting') return h('div', { style: STYLES.notice }, line(t('starting')))
      return h(
        'div',
        { style: STYLES.notice, role: 'alert' },
        h('h2', { style: STYLES.heading }, t('down')),
        line(t(`why_${trouble}`, { cause })),
        line(t('meanwhile')),
        line(t('run')),
        h(
          'code',
          { style: STYLES.command },
          trouble === 'not_started' ? 'jiyi serve' : 'jiyi doctor',
        ),
      )
    }

    function label(t) {
      if (isDown(state)) return t('down')
      return state.awaiting > 0 ? t('awaiting', { count: state.awaiting }) : t('title')
    }

    /** DSH reads a label only when an entry is registered, so a new state registers it again. */
    function keepEntry(ctx, t) {
      const options = { name: 'sidebar.panellist', id: ID, order: 50, label: () => label(t) }
      let remove = ctx.slots.register(options, Glyph)
      const unsubscribe = subscribe(() => {
        remove()
        remove = ctx.slots.register(options, Glyph)
      })
      return () => {
        unsubscribe()
        remove()
      }
    }

    function addFrame(ctx, options, address) {
      const component = ({ t }) => h(Frame, { t, address })
      ctx.slots.inject(options.name, () =>
        ctx.slots.register({ ...options, locale: ID }, component),
      )
    }

    function show(ctx, words) {
      ctx.effect(() => ctx.locale.register(ID, words))
      const t = ctx.locale.bind(ID)
      ctx.slots.inject('sidebar.panellist', () => keepEntry(ctx, t))
      addFrame(ctx, { name: 'main', key: ID }, '')
      const section = { name: 'settings.section', id: ID, order: 50, label: () => t('title') }
      addFrame(ctx, section, '?bare#/settings')
      ctx.effect(() => {
        const timer = setInterval(poll, POLL_MS)
        return () => clearInterval(timer)
      })
      return poll()
    }

    // Not awaited: DSH's page must neither wait for memory nor fail with it.
    function apply(ctx) {
      get('words')
        .then(words => show(ctx, words))
        .catch(error => console.warn('jiyi: the panel is not available', error))
    }

    return { inject: ['slots', 'locale'], apply }
  },
})
