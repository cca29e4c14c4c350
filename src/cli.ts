#!/usr/bin/env node
import { exit } from './hosts/process.ts'
import { main } from './hosts/terminal/main.ts'

await exit(await main(process.argv.slice(2)))
