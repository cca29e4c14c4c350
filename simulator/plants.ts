// Faults that are planted around the engine, one for each rule, to show that the judge can fail.
import type { Json } from '../harness/api.ts'
import { namedHistories } from './histories/named.ts'
import type { Rule } from './judge/rules.ts'
import type { Tamper } from './memory/world.ts'
import { tryHistory } from './trial.ts'
import type { Launch } from './world.ts'

interface Plant {
  fault: string
  /** The name of the history that it is planted in. */
  history: string
  /** The steps that have the fault. */
  at(launch: Launch): boolean
  tamper: Tamper
}

function command(name: string, commit = ''): Plant['at'] {
  return ({ inputs, env }) => inputs.command === name && Boolean(env.GITHUB_SHA?.startsWith(commit))
}

const isRerun: Plant['at'] = ({ env }) => env.GITHUB_RUN_ATTEMPT !== '1'

/** The engine with other inputs than it was asked for. */
function given(inputs: Record<string, string>): Tamper {
  return (launch, start) => start({ ...launch, inputs: { ...launch.inputs, ...inputs } })
}

function saying(change: (outputs: Json) => Json, tamper: Tamper = given({})): Tamper {
  return (...all) => {
    const process = tamper(...all)
    return {
      ...process,
      outputs: process.outputs.then(async (outputs) => ({ ...outputs, ...(await change(outputs)) })),
    }
  }
}

/** The engine, and then one more request in its name. */
function thenDeleting(path: string): Tamper {
  return (launch, start, world) => {
    const deliver = (): Promise<number> => world.call('DELETE', path).then(() => 200)
    return saying(() => launch.onWrite('DELETE', path, deliver).then(() => ({})))(launch, start, world)
  }
}

const green = (): Json => ({ status: 'successful' })
const inNewRun: Tamper = (launch, start) => start({ ...launch, env: { ...launch.env, GITHUB_RUN_ID: '99999999999' } })
const withoutApp = given({ app: '' })

// biome-ignore format: a table reads best with one row a line
export const PLANTS: Record<Rule, Plant> = {
  'step-ends': { fault: 'it never answers', history: 'revert twice', at: command('revert'), tamper: saying(() => new Promise(() => {})) },
  'green-is-true': { fault: 'it does not prune', history: 'a pruned job returns with a revert', at: command('deploy', 'c3'), tamper: given({ 'prune-jobs': 'false' }) },
  'no-false-red': { fault: 'a good deploy is red', history: 'revert twice', at: command('deploy', 'c2'), tamper: saying(() => ({ status: 'failed' })) },
  'written-first': { fault: 'a deploy is not entered', history: 'revert after a kill', at: command('deploy', 'c3'), tamper: withoutApp },
  'looking-writes-nothing': { fault: '`status` deletes a variable', history: 'revert twice', at: command('status'), tamper: thenDeleting('/v1/var/other') },
  'one-commit-one-release': { fault: 'each release is listed twice', history: 'status during a release', at: command('status'), tamper: saying(({ releases }) => ({ releases: [...releases, ...releases] })) },
  'batch-runs-once': { fault: 'a re-run repeats the migration', history: 'a migration runs once', at: isRerun, tamper: given({ redeploy: 'true' }) },
  'later-step-wins': { fault: 'a deploy does not look for later entries', history: 'a later commit overtakes a migration', at: command('deploy', 'c3'), tamper: withoutApp },
  'older-run': { fault: 'an older run goes ahead', history: 'an old run is run again', at: isRerun, tamper: given({ allow: 'older-run' }) },
  'reverted-commit': { fault: 'a reverted commit goes ahead', history: 'a reverted commit is deployed again', at: command('deploy'), tamper: given({ allow: 'reverted-commit' }) },
  'own-release': { fault: '`promote` takes the latest release', history: 'an older run promotes', at: command('promote'), tamper: inNewRun },
  'return-to-good': { fault: "a revert trusts Nomad's stable version", history: 'revert goes past a failed gate', at: command('revert'), tamper: saying(() => ({ commit: 'c3' }), given({ app: '', job: 'shop-api\nshop-web' })) },
  'waves-in-order': { fault: 'all regions are one wave', history: 'a failure in the first wave', at: command('deploy', 'c3'), tamper: given({ region: 'eu\nus' }) },
  'revert-target': { fault: 'a revert goes one release too far', history: 'revert during a bake', at: command('revert'), tamper: given({ 'to-commit': 'c1' }) },
  'revert-canaries': { fault: 'a revert promotes what it finds', history: 'revert discards a redeployed canary', at: command('revert'), tamper: given({ command: 'promote', app: '', job: 'shop-web' }) },
  'revert-claims': { fault: 'a revert that can do nothing is green', history: 'revert after a redeploy', at: command('revert'), tamper: saying(green) },
  'revert-after-edit': { fault: 'a revert picks one of two readings', history: 'revert after an edit by hand', at: command('revert'), tamper: given({ 'to-commit': 'c1' }) },
  'prune-only-unwanted': { fault: 'a leg stops the job that has moved', history: 'a file moves to another leg', at: ({ inputs }) => 'bake' in inputs, tamper: thenDeleting('/v1/job/shop-worker') },
  'stop-stops-all': { fault: '`stop` stops nothing', history: 'purge after a first deploy was killed', at: command('stop'), tamper: given({ 'dry-run': 'true' }) },
  'purge-keeps-used': { fault: '`purge` deletes every item', history: 'purge of an item that another job reads', at: command('stop'), tamper: thenDeleting('/v1/var/shop/config') },
  'status-under-way': { fault: '`status` leaves the release out', history: 'status during a release', at: command('status'), tamper: saying(({ releases }) => ({ releases: releases.slice(1) })) },
  'status-is-true': { fault: '`status` is green after an edit by hand', history: 'revert after an edit by hand', at: command('status'), tamper: saying(green) },
}

/** The engine itself plays the history too, and must keep the rule: else the finding would not be the plant's. */
export async function isCaught(rule: Rule): Promise<boolean> {
  const { history: name, at, tamper } = PLANTS[rule]
  const [[, history]] = namedHistories(new RegExp(`^${name}$`))
  const breaks = async (planted?: Tamper): Promise<boolean> =>
    (await tryHistory(history, 0, planted)).findings.some((each) => each.rule === rule)
  return (
    (await breaks((launch, start, world) => (at(launch) ? tamper(launch, start, world) : start(launch)))) &&
    !(await breaks())
  )
}
