// The model's tools. The kernel defines them, checks their arguments and words their results.

import { randomUUID } from 'node:crypto'

const TEXT = { schema: { type: 'string' }, render: (_arguments, text) => [{ type: 'text', text }] }

export class Tools {
  #caller
  #definitions
  #switchedOff
  #warn
  /** The context that has DSH's `tools` service, while there is one. */
  #ctx
  /** By name: the function that unregisters the tool. */
  #registered = new Map()

  constructor({ caller, settings, warn }) {
    this.#caller = caller
    this.#definitions = settings.tools
    this.#switchedOff = settings.switchedOff
    this.#warn = warn
  }

  /** Offer the tools before any kernel answers, so that the first request has the lasting list. */
  offer(ctx) {
    this.#ctx = ctx
    this.#registered.clear()
    this.follow(this.#switchedOff)
    ctx.on('tools/pre-execute', (call, next) => this.#refusal(call) ?? next())
  }

  /** Offer just the tools that need none of the switches `switchedOff`. */
  follow(switchedOff) {
    if (!Array.isArray(switchedOff)) return
    this.#switchedOff = switchedOff
    if (!this.#ctx) return
    for (const definition of this.#definitions) {
      try {
        if (definition.switches.some(name => switchedOff.includes(name))) this.#remove(definition)
        else this.#add(definition)
      } catch (error) {
        this.#warn(`could not offer ${definition.name}`, error) // another plugin has the name
      }
    }
  }

  /** A model may go on calling a tool that it was offered before. */
  #refusal({ name }) {
    const definition = this.#definitions.find(each => each.name === name)
    const off = definition?.switches.find(each => this.#switchedOff.includes(each))
    if (!off || this.#ctx.tools.get(name)) return undefined
    return { kind: 'deny', reason: `module_disabled: The owner has switched \`${off}\` off.` }
  }

  #add({ name, description, parameters }) {
    if (this.#registered.has(name)) return
    const execute = (given, call) => this.#execute(name, given, call)
    const tool = { name, description, parameters, output: TEXT, execute }
    this.#registered.set(name, this.#ctx.tools.register(tool))
  }

  #remove({ name }) {
    this.#registered.get(name)?.()
    this.#registered.delete(name)
  }

  /** DSH hands a throw to the model as the tool's error, and the turn goes on. */
  async #execute(name, given, call) {
    const fields = { name, arguments: given, request_id: randomUUID() }
    let reply = await this.#post(fields, call)
    if (!reply.error && reply.approval && (await this.#isApproved(name, reply.approval, call))) {
      reply = await this.#post({ ...fields, approved: true }, call)
    }
    if (reply.error) throw new Error(reply.text)
    return reply.text
  }

  async #post(fields, { agent, signal }) {
    try {
      return await this.#caller.call('/v1/tool', fields, agent.session, signal)
    } catch (error) {
      this.#warn('a tool call failed', error)
      throw new Error(error.explanation ?? unavailable(error))
    }
  }

  async #isApproved(toolName, reason, { agent, callId, signal }) {
    try {
      const request = { agent, toolName, callId, reason, signal }
      return (await this.#ctx.get('approval')?.request(request)) === 'allowed-once'
    } catch (error) {
      this.#warn('could not ask for approval', error)
      return false
    }
  }
}

function unavailable(error) {
  return (
    `Memory is unavailable (${error.code ?? error.name}), and this call is unconfirmed. ` +
    'Go on without it; the user can run "jiyi doctor".'
  )
}
