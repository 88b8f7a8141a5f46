// Numbers, times and places, as the reader's language writes them.

import { language, t } from './words.js'

export const DAY_MS = 86_400_000
const RECENT_DAYS = 7

export function number(value, options = { maximumFractionDigits: 2 }) {
  return value.toLocaleString(language.value, options)
}

export function size(bytes) {
  const [unit, value] = bytes < 1e6 ? ['kilobyte', bytes / 1e3] : ['megabyte', bytes / 1e6]
  return number(value, { style: 'unit', unit, maximumFractionDigits: 1 })
}

/** A date or a time. The year is left out when it is this one. */
export function day(when, options = {}) {
  const date = toDate(when)
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric'
  return date.toLocaleString(language.value, { year, month: 'short', day: 'numeric', ...options })
}

export function moment(when) {
  return day(when, { hour: 'numeric', minute: '2-digit' })
}

/** "5 minutes ago" or "tomorrow" for what is near, and otherwise the date. */
export function ago(when) {
  const words = new Intl.RelativeTimeFormat(language.value, { numeric: 'auto' })
  const days = daysUntil(when)
  if (Math.abs(days) >= RECENT_DAYS) return day(when)
  if (days !== 0 || isDateOnly(when)) return words.format(days, 'day')
  const minutes = Math.trunc((toDate(when) - Date.now()) / 60_000)
  if (minutes === 0) return t('just_now')
  if (Math.abs(minutes) < 60) return words.format(minutes, 'minute')
  return words.format(Math.trunc(minutes / 60), 'hour')
}

export function daysUntil(when) {
  const midnight = date => new Date(date).setHours(0, 0, 0, 0)
  return Math.round((midnight(toDate(when)) - midnight(Date.now())) / DAY_MS)
}

/** A sum of money, or so many of something else. */
export function amount(value, unit) {
  const isSign = /\p{Currency_Symbol}$/u.test(unit)
  return isSign ? unit + number(value) : `${number(value)} ${unit}`.trim()
}

export function folderName(workspace) {
  return workspace.split('/').findLast(Boolean) ?? workspace
}

/** A bare date means that day here, where `Date` would take it for midnight in Greenwich. */
export function toDate(when) {
  return new Date(isDateOnly(when) ? `${when}T00:00` : when)
}

function isDateOnly(when) {
  return typeof when === 'string' && !when.includes('T')
}
