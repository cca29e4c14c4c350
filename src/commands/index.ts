import type { Command } from '../model/command.ts'
import type { Outcome } from '../model/result.ts'
import type { Step } from '../release/step.ts'
import { deploy } from './deploy.ts'
import { dispatch } from './dispatch.ts'
import { heal } from './heal.ts'
import { plan } from './plan.ts'
import { promote } from './promote.ts'
import { revert } from './revert.ts'
import { stop } from './stop.ts'
import { wait } from './wait.ts'

export const commands: Record<Command, (step: Step) => Promise<Outcome[]>> = {
  deploy,
  plan,
  wait,
  promote,
  revert,
  dispatch,
  stop,
  heal,
}
