// Gets uv out of the wheel that its makers publish, in the version whose hashes were packed.

import { existsSync, readdirSync } from 'node:fs'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { inflateRaw } from 'node:zlib'

import { download, listFiles, verified } from './download.js'
import { SetupError } from './failure.js'

const PROGRAM = process.platform === 'win32' ? 'uv.exe' : 'uv'
const MACHINE = `${process.platform}-${process.arch}`
/** For each machine: the tag of uv's wheel, and the kind of Python that Jiyi's libraries need. */
const MACHINES = {
  'win32-x64': [/win_amd64/, 'windows-x86_64'],
  'win32-arm64': [/win_amd64/, 'windows-x86_64'],
  'darwin-arm64': [/macosx.*arm64/, 'macos-aarch64'],
  'darwin-x64': [/macosx.*x86_64/, 'macos-x86_64'],
  'linux-x64': [/manylinux.*x86_64/, 'linux-x86_64'],
  'linux-arm64': [/manylinux.*aarch64/, 'linux-aarch64'],
}

export function machine() {
  if (!(MACHINE in MACHINES)) throw new SetupError('unsupported', MACHINE)
  const [tag, python] = MACHINES[MACHINE]
  return { tag, python }
}

/** The path of uv in `root`. It comes from the folder `wheels` if given, else from an index. */
export async function obtainUv(root, { version, hashes }, { wheels, indexes }, onShare) {
  const folder = join(root, `uv-${version}`)
  const program = join(folder, PROGRAM)
  if (existsSync(program)) return program
  await mkdir(folder, { recursive: true })
  const isWanted = name => name.startsWith(`uv-${version}-`) && machine().tag.test(name)
  const wheel = wheels
    ? await fromFolder(wheels, isWanted, hashes)
    : await fromIndex(await locate(indexes, isWanted, version), folder, hashes, onShare)
  const content = await unzipped(wheel, `uv-${version}.data/scripts/${PROGRAM}`)
  await writeFile(`${program}.draft`, content, { mode: 0o755 })
  await rename(`${program}.draft`, program)
  return program
}

function fromFolder(wheels, isWanted, hashes) {
  const name = readdirSync(wheels).find(isWanted)
  if (!name) throw new SetupError('unsupported', MACHINE)
  return verified(join(wheels, name), hashes)
}

async function fromIndex(url, folder, hashes, onShare) {
  const path = join(folder, basename(url.pathname))
  await download(url, path, onShare)
  return verified(path, hashes).finally(() => rm(path))
}

async function locate(indexes, isWanted, version) {
  let failure = new SetupError('not_in_mirror', `uv ${version} (${MACHINE})`)
  for (const index of indexes) {
    try {
      const files = await listFiles(index, 'uv')
      const url = files.find(({ pathname }) => isWanted(basename(pathname)))
      if (url) return url
    } catch (error) {
      failure = error
    }
  }
  throw failure
}

/** One deflated member of a ZIP archive. Its hash is known, so its form needs no checking. */
function unzipped(zip, name) {
  let entry = zip.readUInt32LE(zip.lastIndexOf('PK\x05\x06') + 16)
  for (;;) {
    const [nameSize, extraSize, commentSize] = [28, 30, 32].map(at => zip.readUInt16LE(entry + at))
    const nameEnd = entry + 46 + nameSize
    if (zip.toString('utf8', entry + 46, nameEnd) === name) break
    entry = nameEnd + extraSize + commentSize
  }
  const header = zip.readUInt32LE(entry + 42)
  const data = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28)
  return promisify(inflateRaw)(zip.subarray(data, data + zip.readUInt32LE(entry + 20)))
}
