// A place in a task's log, which survives reconnections and Nomad's rotation of the log's files. No I/O.
//
// Nomad counts a request's offset from the oldest file that it still keeps (`findClosest` in `client/fs_endpoint.go`),
// so an offset changes its meaning whenever a file is deleted. The cursor therefore asks for one byte that it has
// seen already, and checks that the reply starts there. If it does not, the cursor asks for the start of the log, which
// shows the oldest file.

/** A piece of one log file. */
export interface LogFrame {
  /** The number at the end of the file's name. */
  file: number
  /**
   * The offset at which the frame's first read of the file ended. Nomad may add later reads to a frame without
   * updating it (`Send` in `client/lib/streamframer`), so it only tells a range for the frame's start.
   */
  offset: number
  data: Buffer
}

interface Place {
  file: number
  offset: number
}

export interface Advance {
  /** The bytes that have not been seen before. */
  data: Buffer
  /** Nomad has deleted a part of the log that comes before them. */
  isAfterGap: boolean
}

export class LogCursor {
  /** The end of what has been seen. */
  private seen: Place | undefined
  /** Where the present reply has got to. It is undefined until the reply's first frame. */
  private reading: Place | undefined
  /** The sizes of the files before that of `seen`. */
  private readonly sizes = new Map<number, number>()
  /** The oldest file that Nomad kept when it was last asked. */
  private oldest = 0
  /** The next or the present request starts at the oldest file. */
  private isFromStart = true

  /** Begins a request, and gives the offset to ask for. */
  begin(): number {
    this.reading = undefined
    if (this.isFromStart || !this.seen) return 0
    let offset = this.seen.offset - 1
    for (const [file, size] of this.sizes) if (file >= this.oldest) offset += size
    return offset
  }

  /** It gives undefined where the reply is of no use, and the caller must begin another request. */
  advance(frame: LogFrame): Advance | undefined {
    this.reading ??= this.isFromStart ? this.enterAtStart(frame) : this.enterAtCursor(frame)
    if (!this.reading) return undefined
    const start = frame.file === this.reading.file ? this.reading.offset : 0
    const { seen } = this
    const end = { file: frame.file, offset: start + frame.data.length }
    const isAfterGap = this.skipsTo(frame.file)
    this.reading = end
    if (seen && (end.file < seen.file || (end.file === seen.file && end.offset <= seen.offset))) {
      return { data: Buffer.alloc(0), isAfterGap: false }
    }
    if (seen && end.file > seen.file) this.sizes.set(seen.file, seen.offset)
    if (isAfterGap) this.oldest = frame.file
    this.seen = end
    return { data: frame.data.subarray(seen?.file === frame.file ? seen.offset - start : 0), isAfterGap }
  }

  /**
   * Tells the cursor that the reply has no more data for now. It gives false where the reply should have had some, and
   * the caller must begin another request.
   */
  isCaughtUp(): boolean {
    if (this.reading || this.isFromStart) return true
    this.isFromStart = true
    return false
  }

  /** Whether going on in `file` leaves something out. Only a reply that leaves a file has shown that file's end. */
  private skipsTo(file: number): boolean {
    if (!this.seen) return file > 0
    return file > this.seen.file && (file > this.seen.file + 1 || this.reading?.file !== this.seen.file)
  }

  private enterAtCursor({ file, offset, data }: LogFrame): Place | undefined {
    const wanted = (this.seen?.offset ?? 0) - 1
    if (file === this.seen?.file && offset - data.length <= wanted && wanted < offset) return { file, offset: wanted }
    this.isFromStart = true
    return undefined
  }

  private enterAtStart({ file }: LogFrame): Place | undefined {
    // With a new oldest file the offset can be worked out again, which is quicker than reading up to the cursor.
    const canSeek = this.seen !== undefined && file > this.oldest && file <= this.seen.file
    this.oldest = file
    this.isFromStart = false
    return canSeek ? undefined : { file, offset: 0 }
  }
}
