// Reads the checks of Consul services from Consul.

export interface Consul {
  close(): Promise<void>
}
