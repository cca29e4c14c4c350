import type { JobDefinition, Submission } from '../model/nomad.ts'

/** The inputs that decide which jobs a step is about, as the user gave them. */
export interface JobspecInputs {
  /** Paths or globs, one a line, or one jobspec's text. */
  jobspec: string
  /** From the `vars` input. Values from its JSON form keep their JSON type; all others are strings. */
  vars: ReadonlyMap<string, unknown>
  varFiles: readonly string[]
  /** For `NOMAD_VAR_*` and the home folder. */
  env: NodeJS.ProcessEnv
  /** Absolute. The base of relative paths. */
  workingDirectory: string
  /** Absolute. A path that the server names is served only from under it. */
  workspace: string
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
  /** Has Nomad parse HCL. Its complaint about the text comes back as `error`; any other fault is thrown. */
  parse(request: ParseRequest): Promise<{ job: JobDefinition } | { error: string }>
  warn(message: string): void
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
