import { main } from './hosts/github/main.ts'
import { exit } from './hosts/process.ts'
import { tuneV8 } from './hosts/v8.ts'

tuneV8()
await exit(await main())
