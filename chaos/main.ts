import { runCampaign } from './campaign.ts'
import { leaveNothingBehind } from './cluster/testbed.ts'
import { parseOptions } from './options.ts'
import { runPlants } from './plants.ts'

const options = parseOptions(process.argv.slice(2))
leaveNothingBehind()
const { passed, failed } = await (options.plant ? runPlants() : runCampaign(options))
console.log(`${passed} passed, ${failed} failed`)
// The cluster ends with this process.
process.exit(failed > 0 ? 1 : 0)
