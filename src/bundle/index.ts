// What ncc builds. The action, its `post` phase, the CLI and the library share this one copy of the engine, and each
// of the three programs loads its own host on demand. That keeps @actions/core out of the CLI and the library.

export * as library from '../library.ts'

export async function runAction(): Promise<void> {
  await import('../index.ts')
}

export async function runPost(): Promise<void> {
  const { post } = await import('../hosts/github/post.ts')
  await post()
}

export async function runCli(): Promise<void> {
  await import('../cli.ts')
}
