// The results of health checks, whether Nomad or Consul runs them.

export interface CheckResult {
  provider: 'nomad' | 'consul'
  service: string
  name: string
  status: 'passing' | 'failing' | 'pending'
  /** An HTTP check's status code, where the provider gives one. */
  statusCode?: number
  output: string
  /** Since when, by our clock, every read has found the check failing. */
  failingSince?: number
}

/** One read of the checks that count towards an allocation's health. */
export interface CheckReading {
  at: number
  /** It is undefined where the checks cannot be read. */
  results: CheckResult[] | undefined
}
