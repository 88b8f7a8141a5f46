// The shell's half in the browser: an entry in DSH's sidebar, a page, and a section of the
// settings. The last two only frame the panel, so that it is written once and cannot break DSH.
// DSH loads this file as a plain script, which can import nothing of ours.

window.__ModuleLoader__.load({
  id: 'dsh-jiyi',
  factory(require) {
    const { createElement: h, useSyncExternalStore } = require('react')

    const ID = 'jiyi'
    const POLL_MS = 3000
    const STEPS = ['uv', 'python', 'libraries', 'finish']
    const REMEDIES = { not_started: 'serve', no_python: 'doctor --fix', old_kernel: 'doctor --fix' }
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

    /** The latest answer of the route `state`: {awaiting}, {trouble, cause} or {step, share}. */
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
      return ![undefined, 'starting', 'setting_up'].includes(trouble)
    }

    function percentDone({ step, share = 0 }) {
      return Math.floor((100 * (STEPS.indexOf(step) + share)) / STEPS.length)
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
      if (now.step) return h(SettingUp, { t, ...now })
      if (now.trouble) return h(Notice, { t, ...now })
      return h('iframe', { src: `${ID}/panel/${address}`, title: t('title'), style: STYLES.frame })
    }

    function line(text) {
      return h('p', { style: STYLES.line }, text)
    }

    function SettingUp({ t, step, share }) {
      const bar = { max: 100, value: percentDone({ step, share }), style: { width: '100%' } }
      return h(
        'div',
        { style: STYLES.notice, role: 'status' },
        h('h2', { style: STYLES.heading }, t('setting_up')),
        h('progress', { ...bar, 'aria-label': t('setting_up') }),
        line(t(`step_${step}`)),
        line(t('setup_meanwhile')),
      )
    }

    function Notice({ t, trouble, cause, inSetup, command = 'jiyi' }) {
      if (trouble === 'starting') return h('div', { style: STYLES.notice }, line(t('starting')))
      const typed = command.includes(' ') ? `"${command}"` : command
      const remedy = `${typed} ${REMEDIES[trouble] ?? 'doctor'}`
      return h(
        'div',
        { style: STYLES.notice, role: 'alert' },
        h('h2', { style: STYLES.heading }, t('down')),
        line(t(`why_${trouble}`, { cause })),
        line(t('meanwhile')),
        line(t(inSetup ? 'setup_again' : 'run')),
        !inSetup && h('code', { style: STYLES.command }, remedy),
      )
    }

    function label(t) {
      if (state.step) return t('setup_label', { percent: percentDone(state) })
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
