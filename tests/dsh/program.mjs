// A DSH plugin for tests. Its tool logs a nested call of `memory_search` as a program in code mode
// does, and prints the result without its id. Code mode itself needs a sandbox that CI may lack.

export const inject = ['tools']

export function apply(ctx, { result }) {
  function execute(_arguments, { agent: { session }, callId }) {
    const ids = { rootCallId: callId, parentCallId: callId, subCallId: `${callId}:ptc:1` }
    const nested = { ...ids, name: 'memory_search', arguments: {} }
    const content = [{ type: 'text', text: result }]
    session.append('tool/ptc-dispatch-start', nested)
    session.append('tool/ptc-dispatch', { ...nested, isError: false, content })
    return result.slice(result.indexOf(' '))
  }

  ctx.tools.register({
    name: 'program',
    description: 'Runs a program.',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_arguments, text) => [{ type: 'text', text }] },
    execute,
  })
}
