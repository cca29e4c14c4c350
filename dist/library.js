import { library } from './bundle/index.js'

export const { deploy, dispatch, heal, isGreen, plan, promote, revert, status, stop, wait } = library
