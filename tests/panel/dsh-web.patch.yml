# In the DSH of the Python wheel, the workspace controller cannot find the directory picker, and
# so the web page does not start. A sibling package can, so it is looked up from there. The
# expression is evaluated for that effect: the row stays enabled.
- id: workspace-controller
  disabled: !!js |
    (() => {
      const resolve = (name, context, next) => {
        const from = context.parentURL ?? ''
        const isPicker = name.endsWith('/dsh-host-directory-picker')
        if (!isPicker || !from.includes('/dsh-api-workspace-controller/')) return next(name, context)
        const packages = from.slice(0, from.indexOf('dsh-web-app/'))
        const parentURL = `${packages}dsh-host-directory-picker-browse/lib/index.js`
        return next(name, { ...context, parentURL })
      }
      globalThis.pickerHooks ??= process.getBuiltinModule('node:module').registerHooks({ resolve })
      return false
    })()
