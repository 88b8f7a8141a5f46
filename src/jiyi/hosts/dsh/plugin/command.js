// The owner's `/memory` command. The kernel reads the input and words the answer.

export function memoryCommand({ caller, settings: { words }, warn }) {
  async function handler({ agent, rawInput, signal }) {
    try {
      const fields = { text: rawInput.toWellFormed() }
      const { text } = await caller.call('/v1/command', fields, agent.session, signal)
      return { kind: 'success', text }
    } catch (error) {
      warn('a command failed', error)
      return { kind: 'error', text: error.explanation ?? words.kernel_down }
    }
  }

  return {
    name: 'memory',
    description: words.command,
    input: { hint: 'saved | undo | recalled | review | forget | pause | help' },
    // The input may name the very thing to forget, and DSH's log keeps what it is given.
    recordInput: false,
    handler,
  }
}
