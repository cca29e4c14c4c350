import manifest from '../../../package.json' with { type: 'json' }
import type { Input } from '../../inputs/table.ts'
import { inputsOf, TOPICS } from '../../inputs/topics.ts'
import { COMMANDS, type Command } from '../../model/command.ts'
import { STATUSES } from '../../model/status.ts'
import { FLAGS } from './flags.ts'

export const VERSION: string = manifest.version
export const USAGE_EXIT_CODE = 2

const WIDTH = 80
const PLACEHOLDERS = { text: ' TEXT', list: ' TEXT...', boolean: '', duration: ' TIME', number: ' N' }
const OUTPUT_FLAGS = ['json', 'results-file', 'dotenv']

type Row = readonly [name: string, help: string]

/** Each example is what it does, and the arguments after the command. */
export const EXAMPLES: Record<Command, readonly Row[]> = {
  deploy: [
    ['Deploy one job, and wait until it is healthy', 'web.nomad.hcl --var image=web:2'],
    ['Migrate first, and take everything back on failure', 'migrate.hcl --then web.hcl --app shop --rollback all'],
    ['Promote the canaries once they answer', 'web.nomad.hcl --probe /health --promote'],
  ],
  plan: [
    ['Show what a deploy would change', 'web.nomad.hcl --var image=web:2'],
    ['Show the jobs that would be stopped too', "'deploy/*.nomad.hcl' --app shop --prune-jobs"],
  ],
  wait: [
    ['Wait for the latest version of a job', '--job web'],
    ['Finish a release that was detached', '--app shop --timeout 10m'],
  ],
  promote: [
    ["Promote a job's canaries", '--job web'],
    ["Promote an app's canaries once a test has passed", '--app shop --verify ./smoke.sh'],
  ],
  status: [
    ["Show an app's release, its history and any drift", '--app shop'],
    ['List every app of the cluster, red ones first', "--app '*' --namespace '*'"],
    ['Show the health of some jobs, as JSON', "--job 'web-*' --json"],
  ],
  revert: [
    ['Take back the latest release of an app', '--app shop'],
    ['Show what a return to a commit would change', '--app shop --to-commit 4f2a1c9 --dry-run'],
    ['Return one job to a version', '--job web --to-version 12'],
  ],
  dispatch: [
    ['Run a parameterized job', '--job report --meta month=2026-03'],
    ['Run a periodic job now, without waiting for it', '--job backup --detach'],
  ],
  stop: [
    ['List the jobs that would be stopped', "--job 'web-pr-*' --dry-run"],
    ['Remove an app with its secrets and its record', '--app shop-pr-7 --purge'],
    ['Remove all previews but one', "--app 'shop-pr-*' --app '!shop-pr-7' --purge"],
  ],
  heal: [
    ['Heal the system jobs of every namespace', "--namespace '*'"],
    ['Show what one job lacks', '--job log-shipper --dry-run'],
  ],
}

export function helpText(command?: Command): string {
  return (command ? commandHelp(command) : overview()).join('\n\n')
}

function overview(): string[] {
  const codes = new Map<number, string[]>([[USAGE_EXIT_CODE, ['the command line is wrong']]])
  for (const [status, { exitCode }] of Object.entries(STATUSES)) {
    codes.set(exitCode, [...(codes.get(exitCode) ?? []), status])
  }
  const meanings = [...codes].sort(([a], [b]) => a - b).map(([code, names]): Row => [String(code), names.join(', ')])
  return [
    'Usage: nomad-deploy <command> [jobspec...] [--flags]',
    section('Commands', Object.entries(COMMANDS)),
    section('Flags', ['help', 'version'].flatMap(flagRow)),
    section('Exit codes', meanings),
    "For a command's flags and examples, run: nomad-deploy <command> --help",
  ]
}

function commandHelp(command: Command): string[] {
  const examples = EXAMPLES[command].map(([purpose, args]) => `  # ${purpose}\n  nomad-deploy ${command} ${args}`)
  const takesStages = command === 'deploy' || command === 'plan'
  const topics = TOPICS.map((topic) => ({
    title: topic.title,
    rows: inputsOf(topic, command)
      .flatMap((name) => (name === 'jobspec' && takesStages ? [name, 'then'] : name))
      .flatMap(flagRow),
  })).toSpliced(-1, 0, { title: 'Get the results', rows: OUTPUT_FLAGS.flatMap(flagRow) })
  const indent = indentOf(topics.flatMap(({ rows }) => rows))
  return [
    `Usage: nomad-deploy ${command} [jobspec...] [--flags]`,
    wrap(`${COMMANDS[command]}.`, 0),
    `Examples:\n${examples.join('\n')}`,
    'A flag with "..." can be repeated. A jobspec of "-" is standard input.',
    ...topics.filter(({ rows }) => rows.length > 0).map(({ title, rows }) => section(title, rows, indent)),
  ]
}

/** An input that needs GitHub has no flag, and so no row. */
function flagRow(name: string): Row[] {
  const flag: Input | undefined = FLAGS[name]
  if (!flag) return []
  const fallback = [flag.env && `$${flag.env}`, flag.kind !== 'boolean' && flag.default].filter(Boolean).join(', else ')
  return [[`--${name}${PLACEHOLDERS[flag.kind]}`, flag.help + (fallback ? ` (default: ${fallback})` : '')]]
}

function section(title: string, rows: readonly Row[], indent = indentOf(rows)): string {
  return [`${title}:`, ...rows.map(([name, help]) => `  ${name}`.padEnd(indent) + wrap(help, indent))].join('\n')
}

function indentOf(rows: readonly Row[]): number {
  return Math.max(...rows.map(([name]) => name.length)) + 4
}

function wrap(text: string, indent: number): string {
  const lines = text.replaceAll('`', '').match(new RegExp(`\\S.{0,${WIDTH - indent - 1}}(?=\\s|$)`, 'g')) ?? []
  return lines.join(`\n${' '.repeat(indent)}`)
}
