import manifest from '../../../package.json' with { type: 'json' }
import { COMMANDS } from '../../model/command.ts'
import { STATUSES } from '../../model/status.ts'
import { FLAGS } from './flags.ts'

export const VERSION: string = manifest.version
export const USAGE_EXIT_CODE = 2

const WIDTH = 100
const PLACEHOLDERS = { text: ' TEXT', list: ' TEXT...', boolean: '', duration: ' TIME', number: ' N' }

export function helpText(): string {
  const flags = Object.entries(FLAGS).map(([name, flag]): [string, string] => {
    const fallback = [flag.env && `$${flag.env}`, flag.kind !== 'boolean' && flag.default]
      .filter(Boolean)
      .join(', else ')
    return [`--${name}${PLACEHOLDERS[flag.kind]}`, flag.help + (fallback ? ` (default: ${fallback})` : '')]
  })
  const codes = new Map<number, string[]>([[USAGE_EXIT_CODE, ['the command line is wrong']]])
  for (const [status, { exitCode }] of Object.entries(STATUSES)) {
    codes.set(exitCode, [...(codes.get(exitCode) ?? []), status])
  }
  return [
    'Usage: nomad-deploy <command> [jobspec...] [--flags]',
    `Commands:\n${columns(Object.entries(COMMANDS))}`,
    `Flags (repeat those with "..."; a jobspec of "-" is standard input):\n${columns(flags)}`,
    `Exit codes:\n${columns([...codes].sort(([a], [b]) => a - b).map(([code, meanings]) => [String(code), meanings.join(', ')]))}`,
  ].join('\n\n')
}

function columns(rows: readonly (readonly [string, string])[]): string {
  const left = Math.max(...rows.map(([name]) => name.length)) + 4
  const wrap = new RegExp(`\\S.{0,${WIDTH - left - 1}}(?=\\s|$)`, 'g')
  return rows
    .map(
      ([name, help]) =>
        `  ${name}`.padEnd(left) +
        help
          .replaceAll('`', '')
          .match(wrap)
          ?.join(`\n${' '.repeat(left)}`),
    )
    .join('\n')
}
