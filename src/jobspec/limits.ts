export const MAX_JOBSPECS = 200
export const MAX_FILES = 1000
/** For one jobspec with the files it reads. */
export const MAX_BYTES: number = 10 * 1024 * 1024
