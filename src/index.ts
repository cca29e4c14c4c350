import { main } from './hosts/github/main.ts'
import { exit } from './hosts/process.ts'

await exit(await main())
