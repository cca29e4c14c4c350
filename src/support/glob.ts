/** In the pattern, `*` stands for any characters. As in Nomad's own globs, `?` is plain unless `anyOne` is set. */
export function matchesGlob(pattern: string, text: string, { anyOne = false } = {}): boolean {
  const source = pattern
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', anyOne ? '.' : '\\?')
  return new RegExp(`^${source}$`, 'su').test(text)
}
