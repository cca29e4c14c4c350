// Writes action.yml and docs/reference.md from the tables in the source. A test checks that they are current.
import { writeFileSync } from 'node:fs'
import { stringify } from 'yaml'
import { INPUTS, type Input } from '../src/inputs/table.ts'
import { inputsOf, TOPICS, type Topic } from '../src/inputs/topics.ts'
import { COMMANDS } from '../src/model/command.ts'
import { isGreen, STATUSES, type Status } from '../src/model/status.ts'
import { table } from '../src/report/markdown.ts'
import { OUTPUTS } from '../src/report/outputs.ts'

const inputs: [string, Input][] = Object.entries(INPUTS)

function fallback({ env, default: value }: Input): string {
  return [env, value].flatMap((each) => (each ? `\`${each}\`` : [])).join(', else ')
}

function actionYaml(): string {
  const describe = ([name, input]: [string, Input]): [string, object] => [
    name,
    {
      description: `${input.help}.${fallback(input) && ` Default: ${fallback(input)}.`}`,
      ...(name === 'github-token' && { default: '${{ github.token }}' }),
    },
  ]
  const action = {
    name: 'nomad-deploy',
    description: 'Deploy a HashiCorp Nomad job, wait for the rollout, and get the true verdict and addresses that work',
    branding: { icon: 'upload-cloud', color: 'green' },
    inputs: Object.fromEntries(inputs.map(describe)),
    outputs: Object.fromEntries(Object.entries(OUTPUTS).map(([name, help]) => [name, { description: `${help}.` }])),
    runs: { using: 'node24', main: 'dist/index.js', post: 'dist/post.js' },
  }
  return `# Written by \`npm run reference\`. Defaults live in the code, because a composite action passes '' for what its
# caller left out.
${stringify(action, { lineWidth: 0 })}`
}

function topicSection(topic: Topic): string {
  const rows = inputsOf(topic).map((name) => [`\`${name}\``, fallback(INPUTS[name]), INPUTS[name].help])
  return `### ${topic.title}\n\n${table(['Input', 'Default', 'Meaning'], rows)}`
}

function reference(): string {
  const commands = Object.entries(COMMANDS).map(([name, help]) => [`\`${name}\``, help])
  const statuses = Object.entries(STATUSES).map(([name, { exitCode, help }]) => [
    `\`${name}\``,
    isGreen(name as Status) ? 'green' : 'red',
    String(exitCode),
    help,
  ])
  return `<!-- Written by \`npm run reference\` from src/inputs/table.ts, src/inputs/topics.ts and src/report/outputs.ts. -->

# Reference

## Commands

${table(['`command`', 'What it does'], commands)}

## Inputs

- An empty input is the same as one that is left out. \`dry-run\` works with every command.
- A command ignores the inputs that it has no use for. It warns of one that was evidently meant to act, such as
  \`secrets\` with \`revert\`.
- An unknown input that nearly spells one of these, such as \`dry_run\`, is an error.
- \`detach\` returns before the outcome is known. It is therefore an error together with the inputs \`promote\` and
  \`rollback\`, with stages or waves, and with any [gate](gates.md).
- Lists take one item a line, or a JSON array. Blank lines and lines that start with \`#\` are skipped. \`vars\`,
  \`secrets\` and \`meta\` take [named values](jobspecs.md#named-values).
- Booleans take \`true\`, \`false\`, \`yes\`, \`no\`, \`on\`, \`off\`, \`1\` and \`0\`, in any case.
- Durations take \`90\` (seconds), \`90s\`, \`1.5m\`, \`1h30m\` or \`5 min\`.

${TOPICS.map(topicSection).join('\n\n')}

## Outputs

The outputs are set even if the step fails. With [several jobs](releases.md#several-jobs), most of them describe only
one job, and \`results\` has every job. A value that would be empty as an output is \`null\` in \`results\`.

${table(
  ['Output', 'Value'],
  Object.entries(OUTPUTS).map(([name, help]) => [`\`${name}\``, help]),
)}

A system job's \`coverage\` is \`{running, eligible, nodes: [{node, eligible, reason}]}\`, where \`nodes\` lists those that
do not run the job.

## Statuses

${table(['`status`', 'Step', "CLI's exit code", 'When'], statuses)}

The CLI exits with 2 when the command line itself is wrong.

## Limits

If a step goes over one of these limits, it fails at once and names the limit.

| What | At most |
| --- | --- |
| Jobspecs in one step | 200 |
| A var-file, or a jobspec together with the files that it reads | 10 MB |
| Files that one jobspec reads | 1,000 |
| Names that one \`fileset\` looks at | 100,000 |
| Levels of nesting | 250 |
| \`payload\` | 16 KiB |
| One reply from the server | 256 MB |

GitHub's runner takes at most 1 MB of outputs. If they would be larger, the step shortens the longest lists and warns.
The file in \`results-file\` is always complete. The summary and a comment shorten their tables and logs to fit
GitHub's limits.
`
}

export const GENERATED: Record<string, string> = { 'action.yml': actionYaml(), 'docs/reference.md': reference() }

if (import.meta.main) {
  for (const [path, text] of Object.entries(GENERATED)) writeFileSync(new URL(`../${path}`, import.meta.url), text)
}
