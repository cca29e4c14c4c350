// A CSI plugin that stores nothing, for Nomad to run under raw_exec. It speaks as much gRPC as Nomad needs to create,
// register and claim a volume, and adds the name of each volume that it is asked to create to the file in its argument.
const { appendFileSync } = require('node:fs')
const { createServer } = require('node:http2')
const { buffer } = require('node:stream/consumers')

/** A field of a protobuf message. Every number and every length here is below 128, and so takes one byte. */
function field(number, ...parts) {
  if (typeof parts[0] === 'number') return Buffer.from([number << 3, parts[0]])
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)))
  return Buffer.concat([Buffer.from([(number << 3) | 2, bytes.length]), bytes])
}

/** Both the plugin's controller service and the controller's ability to create volumes have the number 1. */
const FIRST_CAPABILITY = field(1, field(1, field(1, 1)))

const REPLIES = {
  Probe: () => [field(1, field(1, 1))],
  GetPluginInfo: () => [field(1, 'example.storage'), field(2, '1.0.0')],
  GetPluginCapabilities: () => [FIRST_CAPABILITY],
  ControllerGetCapabilities: () => [FIRST_CAPABILITY],
  NodeGetInfo: () => [field(1, 'node')],
  CreateVolume(request) {
    const name = request.toString('utf8', 2, 2 + request[1])
    appendFileSync(process.argv[2], `${name}\n`)
    return [field(1, field(2, `disk-${name}`))]
  },
}

createServer(async (request, response) => {
  const reply = REPLIES[request.url.split('/').at(-1)]
  const sent = (await buffer(request)).subarray(5)
  const message = Buffer.concat(reply?.(sent) ?? [])
  response.writeHead(200, { 'content-type': 'application/grpc' })
  response.addTrailers({ 'grpc-status': '0' })
  response.end(Buffer.concat([Buffer.from([0, 0, 0, 0, message.length]), message]))
}).listen(process.env.CSI_ENDPOINT.replace('unix://', ''))
