// Keeping requests within the kernel's limits, which count the bytes of the JSON body.

const MESSAGE_BYTES = 256_000
// Far below the bulk limits, so that a long replay cannot hold up another conversation's turn.
const BATCH_BYTES = 2_000_000
const BATCH_MESSAGES = 200
const LIST_ITEMS = 10_000

/** `body` itself if it fits, or a copy with the start of its `text`, marked `partial`. */
export function fit(body) {
  if (size(body) <= MESSAGE_BYTES) return body
  const cut = length => ({ ...body, text: head(body.text, length), partial: true })
  let fits = 0
  let tooLong = Math.min(body.text.length, MESSAGE_BYTES)
  while (tooLong - fits > 1) {
    const middle = Math.floor((fits + tooLong) / 2)
    if (size(cut(middle)) <= MESSAGE_BYTES) fits = middle
    else tooLong = middle
  }
  return cut(fits)
}

/** `messages` in order, each cut to fit, in lists that one request can carry. */
export function* batches(messages) {
  let batch = []
  let bytes = 0
  for (const message of messages.map(fit)) {
    batch.push(message)
    bytes += size(message)
    if (batch.length < BATCH_MESSAGES && bytes < BATCH_BYTES) continue
    yield batch
    batch = []
    bytes = 0
  }
  if (batch.length > 0) yield batch
}

/** An object of lists as several of the same shape, each short enough for one request. */
export function* chunks(lists) {
  const entries = Object.entries(lists)
  const longest = Math.max(...entries.map(([, list]) => list.length))
  for (let from = 0; from < longest; from += LIST_ITEMS) {
    const parts = entries.map(([key, list]) => [key, list.slice(from, from + LIST_ITEMS)])
    yield Object.fromEntries(parts)
  }
}

function head(text, length) {
  const splitsPair = text.codePointAt(length - 1) > 0xffff
  return text.slice(0, splitsPair ? length - 1 : length)
}

function size(value) {
  return Buffer.byteLength(JSON.stringify(value))
}
