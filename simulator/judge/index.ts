// Holds what was played against the rules. It knows nothing of the product's code, or of how its record is stored.
import { judgeDeploy, judgePromoteOrWait } from './deploy.ts'
import type { Evidence, Played } from './evidence.ts'
import { judgeOrder } from './order.ts'
import { ledgerBefore } from './releases.ts'
import { judgeRevert } from './revert.ts'
import type { Breaches, Finding } from './rules.ts'
import { judgeStatus } from './status.ts'
import { judgeStop } from './stop.ts'

/** The findings, in the order of the steps. One may follow from an earlier one. */
export function judge(apps: Evidence[]): Finding[] {
  return apps
    .flatMap((evidence) =>
      evidence.steps.flatMap((step) =>
        [...judgeOrder(step, evidence), ...judgeCommand(step, evidence)].map(([rule, text]) => ({
          rule,
          step: step.number,
          text,
        })),
      ),
    )
    .sort((a, b) => a.step - b.step)
}

function* judgeCommand(step: Played, evidence: Evidence): Breaches {
  const ledger = ledgerBefore(step, evidence)
  if (step.command === 'deploy') yield* judgeDeploy(step, ledger, evidence)
  if (step.command === 'promote' || step.command === 'wait') yield* judgePromoteOrWait(step, ledger, evidence)
  if (step.command === 'revert') yield* judgeRevert(step, ledger, evidence)
  if (step.command === 'stop') yield* judgeStop(step, evidence)
  if (step.command === 'status') yield* judgeStatus(step, ledger, evidence)
}
