// What a group's `volume` block allows.

export function isSingleWriter({ Type, AccessMode = '' }: { Type: string; AccessMode?: string }): boolean {
  return AccessMode.endsWith('single-writer') || (Type === 'csi' && AccessMode === 'single-node-writer')
}
