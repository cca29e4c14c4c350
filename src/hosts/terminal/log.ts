import { styleText } from 'node:util'
import type { Level, LogWriter } from '../../report/log.ts'
import { elapsed } from '../../support/time.ts'

type Colour = 'red' | 'yellow' | 'cyan' | 'green' | 'dim' | 'bold'

const COLOURS: Record<Level, Colour> = { error: 'red', warning: 'yellow', notice: 'cyan' }
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const FRAME_MS = 100
const ERASE_LINE = '\r\x1b[2K'

/** It writes plain lines to a pipe. On a terminal it adds colour, and one live line below the log. */
export function terminalLog(out: NodeJS.WriteStream): LogWriter {
  const { env, stderr } = process
  const isTerminal = (stream: NodeJS.WriteStream): boolean => stream.isTTY && env.TERM !== 'dumb'
  const paint = (stream: NodeJS.WriteStream, colour: Colour, text: string): string =>
    isTerminal(stream) && !env.NO_COLOR ? styleText(colour, text, { validateStream: false }) : text
  const waits = new Map<string, string>()

  function draw(): void {
    const [first] = waits.values()
    if (first === undefined) return
    const frame = SPINNER[Math.floor(performance.now() / FRAME_MS) % SPINNER.length] ?? ''
    const line = `${elapsed(performance.now())} ${waits.size > 1 ? `(${waits.size} jobs) ` : ''}${first}`.slice(
      0,
      Math.max(10, (out.columns || 80) - 3),
    )
    out.write(`${ERASE_LINE}${paint(out, 'cyan', frame)} ${paint(out, 'dim', line)}`)
  }

  function write(stream: NodeJS.WriteStream, text: string): void {
    if (waits.size > 0) out.write(ERASE_LINE)
    stream.write(`${text}\n`)
    draw()
  }

  if (isTerminal(out)) setInterval(draw, FRAME_MS).unref()
  // A reader that has had enough, such as `head`, must not end the deploy.
  for (const stream of [process.stdout, stderr]) stream.on('error', () => {})
  return {
    info: (line, isGoodNews) => write(out, isGoodNews ? paint(out, 'green', line) : line),
    annotate: (level, text) =>
      write(stderr, `${paint(stderr, COLOURS[level], `${level}:`)} ${text.replaceAll('\n', '\n  ')}`),
    group: (title, lines) =>
      write(
        out,
        [
          paint(out, 'bold', title),
          ...(lines.some(Boolean) ? lines : []).map((line) => `  ${paint(out, 'dim', '|')} ${line}`),
        ].join('\n'),
      ),
    waiting(job, line) {
      if (!isTerminal(out)) return
      if (waits.size > 0) out.write(ERASE_LINE)
      if (line === undefined) waits.delete(job)
      else waits.set(job, line)
      draw()
    },
  }
}
