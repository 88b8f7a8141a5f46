// The panel's words. They come from the catalogues in jiyi/locales.

import { Observable } from './observable.js'

/** The full tag, such as en-GB, so that dates and numbers look as the reader expects. */
export const language = new Observable()

let catalogues = {}

export async function speak(tag) {
  const name = tag.toLowerCase().startsWith('zh') ? 'zh' : 'en'
  const locale = tag.startsWith(name) ? tag : name
  if (locale === language.value) return
  catalogues = await (await fetch(`words/${name}.json`)).json()
  document.documentElement.lang = name === 'zh' ? 'zh-CN' : 'en'
  document.title = t('brand')
  language.set(locale)
}

/** The message `key`, of the panel's catalogue or as "area.key", with `values` filled in. */
export function t(key, values = {}) {
  const singular = values.count === 1 ? lookUp(`${key}_one`) : undefined
  const message = singular ?? lookUp(key)
  if (message === undefined) console.error(`No words for ${key}`)
  return (message ?? key).replace(/\{(\w+)\}/g, (_, name) =>
    values[name].toLocaleString(language.value),
  )
}

/** The message `key`, if there is one. */
export function lookUp(key) {
  const [name, area = 'panel'] = key.split('.').reverse()
  return catalogues[area]?.[name]
}
