/** Hiding anything shorter would blot out ordinary text, and make the runner drop outputs that contain it. */
const SHORTEST = 4

/** The secrets that the step knows of. Hosts mask only their own log, so everything is redacted here as well. */
export class Secrets {
  private readonly forms = new Set<string>()
  private readonly onNew: (secret: string) => void
  private pattern: RegExp | undefined

  constructor(onNew: (secret: string) => void = () => {}) {
    this.onNew = onNew
  }

  add(secret: string): void {
    for (const line of secret.split(/[\r\n]+/).map((each) => each.trim())) {
      if (line.length < SHORTEST || this.forms.has(line)) continue
      this.onNew(line)
      const bytes = Buffer.from(line)
      const encoded = [
        JSON.stringify(line).slice(1, -1),
        encodeURIComponent(bytes.toString()),
        bytes.toString('base64').replace(/=+$/, ''),
      ]
      for (const form of [line, line.replace(/\s+/g, ' '), ...encoded]) this.forms.add(form)
      this.pattern = undefined
    }
  }

  redact(text: string): string {
    if (this.forms.size === 0) return text
    this.pattern ??= new RegExp(
      [...this.forms]
        .sort((a, b) => b.length - a.length)
        .map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
        .join('|'),
      'g',
    )
    return text.replace(this.pattern, '***')
  }
}
