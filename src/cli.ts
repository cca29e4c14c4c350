#!/usr/bin/env node
import { exit } from './host.ts'
import { main } from './terminal/main.ts'

await exit(await main(process.argv.slice(2)))
