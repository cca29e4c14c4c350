// Loaded only for `auth-method`, since the toolkit's HTTP client is slow to load.
export { getIDToken } from '@actions/core'
