import { exit } from './hosts/process.ts'
import { main } from './hosts/terminal/main.ts'
import { tuneV8 } from './hosts/v8.ts'

tuneV8()
await exit(await main(process.argv.slice(2)))
