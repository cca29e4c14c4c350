import { main } from './github/main.ts'
import { exit } from './host.ts'

await exit(await main())
