// Whether, and how soon, a task reacts when a Nomad Variable changes.

import { NANOS_PER_MS } from '../support/time.ts'
import type { Task, Template } from './nomad.ts'

/** These are the defaults of a client's `template.wait.min`, and of a template's `splay`. */
const DEFAULT_WAIT_MS = 5000
const DEFAULT_SPLAY_MS = 5000

/** A call of one of the `nomadVar` functions, with its argument where that is a plain string. */
const VARIABLE_CALL = /\bnomadVar(\w*)(?:\s+(?:"([^"\\]*)"|`([^`]*)`))?/g

/** The longest that the task takes to restart, get its signal or run its script. It is undefined where it does none. */
export function reactionTimeMs(task: Task, variablePath: string): number | undefined {
  const times = (task.Templates ?? [])
    .filter((template) => template.ChangeMode !== 'noop' && !template.Once && mayRead(template, variablePath))
    .map(({ Wait, Splay }) => inMs(Wait?.Min, DEFAULT_WAIT_MS) + inMs(Splay, DEFAULT_SPLAY_MS))
  return times.length > 0 ? Math.max(...times) : undefined
}

/** It errs towards yes: the job shows neither the text of a `source` file nor the value of a computed path. */
function mayRead({ EmbeddedTmpl, SourcePath }: Template, variablePath: string): boolean {
  if (!EmbeddedTmpl) return Boolean(SourcePath)
  return [...EmbeddedTmpl.matchAll(VARIABLE_CALL)].some(([, suffix, quoted, raw]) => {
    // A path may end in `@namespace`, and consul-template ignores slashes round it.
    const path = (quoted ?? raw)?.replace(/@.*/, '').replace(/^\/+|\/+$/g, '')
    if (path === undefined) return true
    return suffix?.startsWith('List') ? variablePath.startsWith(path) : variablePath === path
  })
}

function inMs(nanos: number | null | undefined, defaultMs: number): number {
  return typeof nanos === 'number' ? nanos / NANOS_PER_MS : defaultMs
}
