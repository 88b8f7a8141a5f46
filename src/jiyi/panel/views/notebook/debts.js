// A balance in words.

import { t } from '../../lib/words.js'

/** Of the two parties, null stands for the user. */
export function whoOwes({ debtor, creditor }) {
  const key = debtor === null ? 'you_owe' : creditor === null ? 'owes_you' : 'owes'
  return t(key, { debtor, creditor })
}
