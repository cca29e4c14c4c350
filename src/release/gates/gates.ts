// What `fail-fast`, `bake` and a changed secret add to the wait for a rollout.

import { hasFinished } from '../../model/deployment.ts'
import { isBatchWork, isParent } from '../../model/job.ts'
import { messageOf } from '../../support/errors.ts'
import { shortId } from '../../support/words.ts'
import { baking } from '../../verdict/bake.ts'
import { baselineOf } from '../../verdict/baseline.ts'
import { deploymentFailure } from '../../verdict/deployment.ts'
import { failingFast } from '../../verdict/first-failure.ts'
import { verdict } from '../../verdict/index.ts'
import type { Snapshot } from '../../verdict/snapshot.ts'
import { awaitingRestarts, baselineAfter } from '../../verdict/template-restart.ts'
import type { Rule } from '../../verdict/types.ts'
import type { Watch } from '../../watch/watch.ts'
import { failDeployment } from '../../writes/deployment.ts'
import { bestEffort } from '../attempt.ts'
import type { RolloutOptions } from '../rollout.ts'
import { graceApi, type JobContext } from '../step.ts'
import { type WaitResult, waitForVerdict } from '../waiting.ts'

export type RuleOptions = Pick<RolloutOptions, 'promote' | 'changedVariable'> & { failFast?: boolean }

/** The rule for one rollout. Its baseline is the first snapshot that it is asked about. */
export function ruleFor({ api }: JobContext, { failFast, changedVariable, promote }: RuleOptions): Rule {
  if (!changedVariable) return failFast ? builtAtFirstUse((first) => failingFast(verdict, baselineOf(first))) : verdict
  return builtAtFirstUse((first) => {
    // Where no reply had a Date header, the offset is unknown.
    const clockOffsetMs = Number.isFinite(api.client.clockOffsetMs) ? api.client.clockOffsetMs : 0
    const change = { ...changedVariable, clockOffsetMs, baseline: baselineOf(first), willPromote: promote }
    const restarted = awaitingRestarts(verdict, change)
    return failFast ? failingFast(restarted, baselineAfter(change, first)) : restarted
  })
}

function builtAtFirstUse(build: (first: Snapshot) => Rule): Rule {
  let rule: Rule | undefined
  return (snapshot, now) => {
    rule ??= build(snapshot)
    return rule(snapshot, now)
  }
}

/**
 * Whether `bake` holds for the job. Batch work ends by itself, and an unchanged job has nothing new to prove, unless its
 * rollout was still under way: running a step again must not promote canaries that have failed their bake.
 */
export function needsBake({ view }: Watch, bakeMs: number | undefined): bakeMs is number {
  const isNew = view.isNew || (view.deployment !== undefined && !view.isHistory)
  return bakeMs !== undefined && isNew && view.groups.length > 0 && !isBatchWork(view.job) && !isParent(view.job)
}

/** Bakes a version, or its canaries, that `healthy` found well. Where they stay so, the status stands. */
export async function bake(
  context: JobContext,
  watch: Watch,
  healthy: WaitResult,
  durationMs: number,
): Promise<WaitResult> {
  const { snapshot } = watch
  const isCanary = healthy.status === 'awaiting-promotion'
  const subject = `${isCanary ? 'the canaries of ' : ''}version ${snapshot.target.job.Version}`
  const rule = baking({ startedAt: Date.now(), durationMs, baseline: baselineOf(snapshot), subject })
  const baked = await waitForVerdict(context, watch, rule)
  if (baked.status === 'failed' && baked.cause === 'rollout') return { ...baked, cause: 'gate', isUnderWay: false }
  if (baked.status !== 'successful') return baked
  context.reporter.progress(`${subject} ${baked.reason}`)
  return { ...healthy, reason: `${healthy.reason}; it then ${baked.reason}` }
}

/**
 * Fails the deployment of a version that the step has found bad, so that Nomad stops it and `auto_revert` acts.
 * Every other ending passes through, such as one that says nothing about the version.
 */
export async function failInNomad(context: JobContext, watch: Watch, ending: WaitResult): Promise<WaitResult> {
  const { deployment, job } = watch.view
  const isBad = ending.status === 'failed' && (ending.cause === 'rollout' || ending.cause === 'gate')
  const isActive = deployment && !deployment.isGone && !hasFinished(deployment) && !watch.snapshot.job.Stop
  if (!isBad || !isActive) return ending
  const name = `deployment ${shortId(deployment.ID)}`
  if (context.step.isDryRun) return { ...ending, reason: `${ending.reason}; dry run: ${name} would be failed` }
  const api = graceApi(context)
  try {
    context.reporter.progress(`failing ${name}`)
    await failDeployment(api, job.ID, deployment)
  } catch (error) {
    context.reporter.warning(`Cannot fail ${name}, so it goes on: ${messageOf(error)}`)
    return { ...ending, isUnderWay: true }
  }
  await bestEffort(context, `${name} after failing it`, () => api.briefly((brief) => watch.look(brief)))
  const failure = deploymentFailure(watch.view)
  if (!failure) return ending
  const { rolledBackTo } = failure
  const sequel = rolledBackTo === undefined ? '' : `, and Nomad is reverting to version ${rolledBackTo}`
  const reason = `${ending.reason.replace(/\.$/, '')}; \`fail-fast\` has failed ${name}${sequel}`
  return { ...ending, reason, rolledBackTo, isUnderWay: false }
}
