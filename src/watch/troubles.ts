// Tells why a rollout is in trouble.

import type { Reporter } from '../model/reporter.ts'
import type { Api } from '../nomad/api.ts'
import type { SeenAllocation } from '../verdict/snapshot.ts'
import type { View } from '../verdict/view.ts'
import { diagnose } from './diagnosis.ts'

export class Troubles {
  private readonly options: { api: Api; reporter: Reporter; logLines: number; failFast: boolean }

  constructor(options: Troubles['options']) {
    this.options = options
  }

  /** The watch calls this at each verdict. */
  notice(_view: View): void {}

  /** Ends the reports. For a red ending, it explains whatever has not been shown yet. */
  async finish(
    api: Api,
    failure?: { view: View; culprit: SeenAllocation | undefined; withLogs: boolean },
  ): Promise<void> {
    if (!failure) return
    const { reporter, logLines } = this.options
    const sections = await diagnose(api, failure.view, failure.culprit, failure.withLogs ? logLines : 0, reporter)
    for (const { title, text } of sections) reporter.diagnosis(title, text)
  }
}
