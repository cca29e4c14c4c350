import type { JobDefinition, Submission } from '../model/nomad.ts'

/** The inputs that decide which jobs a step is about, as the user gave them. */
export interface JobspecInputs {
  /** A list of paths, globs, `!pattern` lines and `---` lines, or one jobspec's text. */
  jobspec: string
  /** From the `vars` input. Values from its JSON form keep their JSON type; all others are strings. */
  vars: ReadonlyMap<string, unknown>
  varFiles: readonly string[]
  /** The value of a variable `region` that nothing else sets. It wins over a default only in a step with several regions. */
  region?: { name: string; isOneOfMany: boolean }
  /** For `NOMAD_VAR_*` and the home folder. */
  env: NodeJS.ProcessEnv
  /** Absolute. The base of relative paths. */
  workingDirectory: string
  /** Absolute. A path that the server names is served only from under it. */
  workspace: string
  /** The files may be a fork's, so nothing that they name is read outside the workspace or in `.git`. */
  isUntrusted?: boolean
}

export interface ParseRequest {
  hcl: string
  /** The text of one var-file. */
  variables: string
  /** The namespace that the jobspec itself seems to name, for a token that may parse only there. */
  namespace: string | undefined
}

/** What reading a jobspec needs of the world. */
export interface JobspecContext {
  /** Asks Nomad to parse HCL. An error in the text comes back as `error`, and any other fault is thrown. */
  parse(request: ParseRequest): Promise<{ job: JobDefinition } | { error: string }>
  warn(message: string): void
  /** Keeps a value out of everything that is printed from now on. */
  mask?(secret: string): void
  /** The step's deadline and cancellation. */
  signal: AbortSignal
}

export interface LoadedJob {
  /** The file's name for messages: relative to the workspace where it lies under it. */
  file: string
  /** Its stage, counted from 1. It is set only where `jobspec` has several. */
  stage?: number
  job: JobDefinition
  submission: Submission
}
