// For each line of input, runs /bin/true through the library and prints the line and the exit status.
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'

await SandboxManager.initialize({
  network: { allowedDomains: [], deniedDomains: [] },
  filesystem: { denyRead: [], allowWrite: ['.'], denyWrite: [] },
})

/** @param {string} request */
async function runTrue(request) {
  const child = spawn(await SandboxManager.wrapWithSandbox('/bin/true'), { shell: true, stdio: ['ignore', 2, 2] })
  child.on('exit', status => console.log(`${request} ${status}`))
}

for await (const request of createInterface({ input: process.stdin })) void runTrue(request)
await SandboxManager.reset()
