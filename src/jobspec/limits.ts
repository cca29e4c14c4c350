export const MAX_JOBSPECS = 200
export const MAX_FILES = 1000
/** This limit holds for one jobspec together with the files that it reads. */
export const MAX_BYTES: number = 10 * 1024 * 1024
