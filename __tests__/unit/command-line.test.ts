import { describe, expect, test } from 'vitest'
import { writeFiles } from '../../harness/runner.ts'
import { scratchFolder } from '../../harness/support.ts'
import { renderDotenv } from '../../src/hosts/terminal/dotenv.ts'
import { parseCommandLine } from '../../src/hosts/terminal/flags.ts'
import { readStandardInput, refuseStrayWords } from '../../src/hosts/terminal/jobspecs.ts'
import { outputsOf } from '../../src/report/outputs.ts'
import { emptyResult } from '../../src/report/step-report.ts'

function parse(args) {
  const line = parseCommandLine(Array.isArray(args) ? args : args.split(' '))
  refuseStrayWords(line)
  return line
}

describe('a command line', () => {
  test.for([
    ['deploy a --then --jobspec b c --then d', { jobspec: 'a\n---\nb\nc\n---\nd' }],
    ['deploy --jobspec a b', { jobspec: 'b\na' }],
    ['deploy --rollback all a', { rollback: 'all', jobspec: 'a' }],
    ['deploy --rollback=all', { rollback: 'all' }],
    ['deploy --detach all', { detach: 'true', jobspec: 'all' }],
    ['deploy --detach t --promote f', { detach: 'true', promote: 'true', jobspec: 't\nf' }],
    ['deploy --detach=f --promote 0', { detach: 'f', promote: '0', jobspec: '' }],
    ['deploy --var a=1 deploy/* b.nomad', { jobspec: 'deploy/*\nb.nomad' }],
    [['deploy', '--secret', 'KEY= one\ntwo\nabc='], { secrets: '{"KEY":" one\\ntwo\\nabc="}' }],
    [['deploy', '--vars', 'a=1\n# note\nb='], { vars: 'a=1\n# note\nb=' }],
  ])('takes %j', ([args, expected]) => {
    expect(parse(args).raw).toMatchObject(expected)
  })

  test.for([
    ['--version', { version: 'true' }],
    ['-v', { version: 'true' }],
    ['version', { version: 'true' }],
    ['wait --version 3 --help', { help: 'true' }],
    ['plan --json=f', { json: undefined }],
    ['plan --json=', { json: undefined }],
    ['plan --json=T', { json: 'true' }],
  ])('takes its own flag in %s', ([args, expected]) => {
    expect(parse(args).own).toMatchObject(expected)
  })

  test.for([
    ['wait --job web --version 3', '--job-version'],
    ['wait --job web --version 1', '--job-version'],
    ['wait --job web --version=0', '--job-version'],
    ['--version 3 wait', '--job-version'],
    ['stop worker', 'use --job worker.'],
    ['stop web-pr-*', "use --job 'web-pr-*'."],
    ['stop --token abcd worker', '--job'],
    ['restart web', '--redeploy'],
    ['deploy a.hcl --commit -dry-run', '--commit needs a value'],
    ['stop --job web --purge --dry_run', 'Did you mean "--dry-run"'],
    ['stop --job web --purge –dry-run', 'There is no jobspec file'],
    ['deploy --then=b', 'takes no value'],
    ['deploy --json=maybe', 'true or false'],
    ['deploy --var a=1 --nonsense', 'There is no flag --nonsense'],
    [['deploy', '--timeout 5m'], 'Remove the quotes'],
  ])('refuses %j, and suggests %s', ([args, hint]) => {
    expect(() => parse(args)).toThrow(hint)
  })

  test.for(
    [
      'deploy --var password=two hunter',
      'deploy --var password=two -hunter',
      'deploy --header Authorization: Bearer hunter',
      'deploy --secrets A=1 B=hunter',
      'deploy password=hunter',
      'deploy --tokn=hunter',
      'deploy -hunter2',
      '--var password=two hunter deploy',
      'password=hunter deploy',
      ['deploy', '--token hunter'],
    ].map((args) => ({ args })),
  )('refuses $args without quoting the value', ({ args }) => {
    expect(() => parse(args)).toThrow(/^(?!.*hunter).*(Argument \d|flag|command|one argument)/)
  })

  test('takes a file without an extension for a jobspec', () => {
    const folder = writeFiles(scratchFolder(), { worker: '' })
    expect(parse(['stop', '--working-directory', folder, '--var', 'a=1', 'worker']).raw.jobspec).toBe('worker')
  })
})

test('endless standard input is refused at the limit', async () => {
  let megabytes = 0
  async function* endless() {
    for (;;) {
      megabytes++
      yield Buffer.alloc(2 ** 20, ' ')
    }
  }
  await expect(readStandardInput(endless())).rejects.toThrow('larger than the limit of 10 MB')
  expect(megabytes).toBe(11)
})

describe('the dotenv file', () => {
  const RELEASED = `STATUS MESSAGE JOB_ID NAMESPACE JOB_VERSION JOB_MODIFY_INDEX EVAL_ID UI_URL EXIT_CODE CHANGED
    DEPLOYMENT_ID DEPLOYMENT_STATUS ALLOCATIONS ADDRESSES ADDRESS ADDRESS_STABLE SERVICES ORPHANED_SERVICES
    ROLLED_BACK_TO RESULTS_FILE`.split(/\s+/)
  const render = (addresses) => {
    const result = { ...emptyResult('successful', 'Done.'), addresses }
    const outputs = outputsOf({ jobs: [{ result }], result }, null)
    const { text, omitted } = renderDotenv({ ...outputs, 'changed-jobs': [] })
    return { names: text.match(/(?<=^NOMAD_DEPLOY_)\w+/gm), omitted }
  }

  test('keeps every variable of version 1.0.0', () => {
    const { names, omitted } = render(['10.0.0.1:80'])
    expect([names.sort(), omitted]).toEqual([RELEASED.toSorted(), []])
  })

  test('has `changed-jobs` where a place is left', () => {
    const { names, omitted } = render(Array(1000).fill('10.0.0.1:80'))
    expect([names.at(-1), omitted]).toEqual(['CHANGED_JOBS', ['addresses']])
  })
})
