/** A failure of the set-up. `trouble` names the sidebar's message, and `cause` fills it in. */
export class SetupError extends Error {
  constructor(trouble, cause) {
    super(cause)
    this.trouble = trouble
  }
}

export function describe(error) {
  return { trouble: error.trouble ?? 'setup_failed', cause: error.message }
}
