// Calls the plugin as OpenCode does. The Go test puts the installed plugin in the place of its template.
// The mapper must be on the PATH; where a worker has to misbehave, a fake takes its place.
// Timers are mocked, so that no test depends on how fast the machine is.
import assert from "node:assert/strict"
import { execFileSync, spawn, type ChildProcess } from "node:child_process"
import { once } from "node:events"
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { delimiter, join } from "node:path"
import { test, type TestContext } from "node:test"

import * as plugin from "../../protocol/install/files/codebase_map"

type Fields = Record<string, unknown>
type Hooks = Awaited<ReturnType<typeof plugin.CodebaseMap>>

interface Response {
  result: { items: Fields[]; plan_id?: string }
  page: { total: number; next_cursor: string }
  context: { chars: number }
}

/** What the fake answers: the request, and how many others it had to answer when that arrived. */
interface Echo {
  pid: number
  args: string[]
  request: Fields
  busyWith: number
}

const FAKE: string = `#!${process.execPath}
let busy = 0
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line), busyWith = busy++
  const answer = JSON.stringify({ schema: 3, pid: process.pid, args: process.argv.slice(2), request, busyWith })
  const act = {
    hang() { process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); require("node:fs").writeFileSync("hanging", "") },
    crash() { process.stderr.write("noise ".repeat(200000) + "\\x1b[2Jthe last words", () => process.exit(3)) },
    babble() { console.log("hello") },
    flood() { process.stdout.write("x".repeat(60000)) },
  }[request.query] ?? (() => setTimeout(() => { busy--; console.log(answer) }, 20))
  act()
})`

const realSetTimeout: typeof setTimeout = setTimeout
const realPath: string = process.env.PATH ?? ""

async function until(holds: () => boolean): Promise<void> {
  while (!holds()) await new Promise((resolve): unknown => realSetTimeout(resolve, 20))
}

class Project {
  // A shell would make something else of this name.
  readonly directory: string = mkdtempSync(join(realpathSync(tmpdir()), "a b;$HOME&'"))
  readonly asked: string[] = []
  refusal?: Error

  private constructor(readonly hooks: Hooks) {}

  static async open(t: TestContext, files: Record<string, string>): Promise<Project> {
    const project: Project = new Project(await plugin.CodebaseMap())
    for (const [name, content] of Object.entries(files)) writeFileSync(join(project.directory, name), content, { mode: 0o755 })
    process.env.PATH = project.directory + delimiter + realPath
    t.mock.timers.enable({ apis: ["setTimeout"] })
    t.after(async (): Promise<void> => {
      await project.hooks.dispose()
      await until((): boolean => project.workers() === 0)
      rmSync(project.directory, { recursive: true })
    })
    return project
  }

  static withFake(t: TestContext): Promise<Project> {
    return Project.open(t, { "codinglanguage-mapper": FAKE })
  }

  text(tool: string, args: Fields = {}, sessionID: string = "one", abort: AbortSignal = new AbortController().signal): Promise<string> {
    const ask = async ({ permission }: { permission: string }): Promise<void> => {
      this.asked.push(permission)
      if (this.refusal) throw this.refusal
    }
    return this.hooks.tool[tool]!.execute(args, { sessionID, directory: this.directory, abort, ask })
  }

  async call(tool: string, args: Fields = {}, sessionID?: string): Promise<Response> {
    return JSON.parse(await this.text(tool, args, sessionID))
  }

  async find(query: string, sessionID?: string, abort?: AbortSignal): Promise<Echo> {
    return JSON.parse(await this.text("codebase_map_find_rust", { query }, sessionID, abort))
  }

  read(name: string): string {
    return readFileSync(join(this.directory, name), "utf8")
  }

  hanging(): Promise<void> {
    return until((): boolean => existsSync(join(this.directory, "hanging")))
  }

  workers(): number {
    return execFileSync("/bin/ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).split(`worker --folder ${this.directory}`).length - 1
  }

  delete(id: string): Promise<void> {
    return this.hooks.event({ event: { type: "session.deleted", properties: { info: { id } } } })
  }
}

test("the plugin is the only export, and its schemas demand only what is needed", async (): Promise<void> => {
  assert.deepEqual(Object.keys(plugin).filter((name: string): boolean => name !== "__esModule"), ["CodebaseMap"])
  const hooks: Hooks = await plugin.CodebaseMap()
  const required = async (toolID: string): Promise<string[] | undefined> => {
    const output: { jsonSchema?: { type: "object"; required?: string[] } } = {}
    await hooks["tool.definition"]({ toolID }, output)
    return output.jsonSchema?.required
  }
  assert.deepEqual(await required("codebase_map_find_delphi"), ["query"])
  assert.deepEqual(await required("codebase_map_inspect_declaration"), [])
  assert.equal(await required("bash"), undefined)
})

test("fixed tools fill in their fields, and no argument changes those", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.withFake(t)
  const sent = async (tool: string, args: Fields): Promise<Fields> => JSON.parse(await project.text(tool, args)).request
  for (const language of ["python", "rust", "csharp", "delphi", "cpp"]) {
    assert.deepEqual(await sent(`codebase_map_find_${language}`, { query: "a", action: "open", languages: ["c"], max_items: null, cursor: "" }), {
      action: "find", languages: [language], query: "a", max_items: 5, max_chars: 4000,
    })
  }
  assert.equal((await sent("codebase_map_find_cpp", { query: "a", max_items: 50 })).max_items, 50)
  assert.deepEqual(await sent("codebase_map_open", {}), { action: "open" })
  assert.deepEqual(await sent("codebase_map_focus", { target_id: "x" }), { action: "focus", target_id: "x" })
  assert.deepEqual(await sent("codebase_map_inspect_declaration", { detail: "body" }), { action: "inspect", detail: "declaration" })
  assert.deepEqual((await project.find("a")).args, ["worker", "--folder", project.directory])

  await assert.rejects(sent("codebase_map_find_cpp", {}), /query is missing/)
  await assert.rejects(sent("codebase_map_find_cpp", { name: "a" }), /Unknown argument "name": use query, /)
  await assert.rejects(sent("codebase_map", { action: "guidelines" }), /action must be one of open, /)
})

test("one worker answers a chat's parallel calls in series", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.withFake(t)
  const queries: string[] = ["a", "b", "c", "d", "e"]
  const echoes: Echo[] = await Promise.all(queries.map((query: string): Promise<Echo> => project.find(query)))
  assert.deepEqual(
    echoes.map((echo: Echo): unknown[] => [echo.request.query, echo.busyWith, echo.pid]),
    queries.map((query: string): unknown[] => [query, 0, echoes[0]!.pid]),
  )
})

test("a worker that hangs is killed, and the call behind it gets a new one", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.withFake(t)
  const first: Echo = await project.find("a")
  const refused: Promise<void> = assert.rejects(project.find("hang"), /no answer within 120 seconds/)
  const next: Promise<Echo> = project.find("b")
  await project.hanging()
  t.mock.timers.tick(120_000)
  await refused
  assert.notEqual((await next).pid, first.pid)
  t.mock.timers.tick(10_000)
  await until((): boolean => project.workers() === 1)
})

test("a failure is reported with the end of stderr, and the next call works", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.withFake(t)
  await assert.rejects(project.find("crash"), ({ message }: Error): boolean => {
    assert.match(message, /ended with status 3[^]*noise \\u001b\[2Jthe last words$/)
    return message.length < 2200
  })
  await assert.rejects(project.find("babble"), /no Protocol 3 response/)
  await assert.rejects(project.find("flood"), /more than 51200 bytes/)
  assert.equal((await project.find("a")).request.query, "a")
})

test("a missing program is named", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.open(t, {})
  process.env.PATH = project.directory
  await assert.rejects(project.find("a"), /could not be started .*codinglanguage-mapper.* PATH/)
})

test("a cancelled call ends at once, with those behind it", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.withFake(t)
  const turn: AbortController = new AbortController()
  const refused: Promise<void>[] = ["hang", "a"].map((query: string): Promise<void> => assert.rejects(project.find(query, "one", turn.signal), /cancelled/))
  await project.hanging()
  turn.abort()
  await Promise.all(refused)
  t.mock.timers.tick(10_000)
  assert.equal((await project.find("b")).request.query, "b")
})

test("a worker stops after 60 idle seconds, and no sooner", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.withFake(t)
  const { pid }: Echo = await project.find("a")
  for (const _ of [1, 2]) {
    t.mock.timers.tick(59_999)
    assert.equal((await project.find("a")).pid, pid)
  }
  t.mock.timers.tick(60_000)
  await until((): boolean => project.workers() === 0)
  assert.notEqual((await project.find("a")).pid, pid)
})

test("deleting a chat stops its worker, and no other", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.withFake(t)
  const kept: Echo = await project.find("a", "kept")
  await project.find("a", "idle")
  await project.delete("idle")
  assert.equal(project.workers(), 1)

  const refused: Promise<void>[] = ["hang", "a"].map((query: string): Promise<void> => assert.rejects(project.find(query, "busy")))
  await project.hanging()
  const deleted: Promise<void> = project.delete("busy")
  t.mock.timers.tick(10_000)
  await Promise.all([deleted, ...refused])
  assert.equal(project.workers(), 1)
  assert.equal((await project.find("a", "kept")).pid, kept.pid)
})

test("the focus outlasts a refused request, and stays in its chat", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.open(t, { "shop.py": "class Basket:\n    pass\n" })
  const found: Response = await project.call("codebase_map_find_python", { query: "Basket" })
  await project.call("codebase_map_focus", { target_id: found.result.items[0]!.target_id })
  await assert.rejects(project.call("codebase_map", { action: "inspect", target: "Baskt" }), /target_not_found.*"name":"Basket"/)
  assert.deepEqual((await project.call("codebase_map_inspect_declaration", {}, "two")).result.items, [])
  assert.equal((await project.call("codebase_map_inspect_declaration")).result.items[0]!.citation, "shop.py:1")
})

test("every MCP tool is offered, and the other verbs give MCP's text", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.open(t, { "shop.py": "def price(): pass\ndef total(): price()\n" })
  const mcp = (method: string, params: Fields): { tools: { name: string }[]; content: { text: string }[] } => {
    const input: string = [
      { jsonrpc: "2.0", id: 1, method: "initialize", params: { protocolVersion: "2025-11-25" } },
      { jsonrpc: "2.0", id: 2, method, params },
    ].map((message: Fields): string => JSON.stringify(message) + "\n").join("")
    const output: string = execFileSync("codinglanguage-mapper", ["mcp"], { cwd: project.directory, input, encoding: "utf8" })
    return JSON.parse(output.trim().split("\n")[1]!).result
  }
  const calls: Record<string, Fields> = {
    show: { target: "price", paths: ["shop.py"] }, outline: { path: "shop.py" }, impact: { targets: ["price"] },
    map: {}, path: { from: "total", to: "price" }, graph: { format: "mermaid" },
  }
  const inProtocol3: Record<string, [string, string]> = {
    find: ["codebase_map", "find"], trace: ["codebase_map", "trace"],
    guidelines: ["code_guidelines", "patch"], guidelines_apply: ["code_guidelines", "apply"],
  }
  for (const { name } of mcp("tools/list", {}).tools) {
    const [tool, action] = inProtocol3[name] ?? ["codebase_map", name]
    assert.ok(project.hooks.tool[tool]!.args.action!.enum!.includes(action), name)
  }
  for (const [name, args] of Object.entries(calls)) {
    const text: string = await project.text("codebase_map", { action: name, ...args })
    assert.match(text, /shop\.py|flowchart/)
    assert.equal(text, mcp("tools/call", { name, arguments: args }).content[0]!.text)
  }
  const traced: Response = await project.call("codebase_map", { action: "trace", relation: "callers", target: "price", proven_only: true })
  assert.equal(traced.page.total, 1)
  await assert.rejects(project.text("codebase_map", { action: "show", target: "prize" }), /target_not_found.*Near names.*shop.py:1/)
  await assert.rejects(project.text("codebase_map", { action: "path", from: "total" }), /argument to is missing/)
  assert.deepEqual(project.asked, [])
})

test("a text that JSON makes longer than OpenCode's limit still arrives", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.open(t, { "a.py": "def f():\n" + `    x = '${'"'.repeat(300)}'\n`.repeat(200) })
  const text: string = await project.text("codebase_map", { action: "show", target: "f", max_chars: 40_000 })
  assert.ok(JSON.stringify(text).length > 51_200 && Buffer.byteLength(text) < 50_000)
})

test("CJK source comes whole, in answers that OpenCode does not cut", async (t: TestContext): Promise<void> => {
  const source: string = "def poem():\n" + "    '春眠不覺曉，處處聞啼鳥。𠮷```\u001b[2J夜來風雨聲，花落知多少。春眠不覺曉，處處聞啼鳥。'\n".repeat(2000) + "    return 1"
  const project: Project = await Project.open(t, { "poem.py": source })
  let joined: string = ""
  let cursor: string = ""
  do {
    const text: string = await project.text("codebase_map", { action: "inspect", target: "poem.py:2", detail: "body", max_chars: 40_000, cursor })
    assert.ok(Buffer.byteLength(text) < 50_000 && !/[\n\u001b]/.test(text))
    const response: Response = JSON.parse(text)
    assert.ok(response.context.chars <= 40_000)
    joined += response.result.items.map((chunk: Fields): unknown => chunk.text).join("")
    cursor = response.page.next_cursor
  } while (cursor)
  assert.equal(joined, source)
})

test("apply needs write: true and leave, and writes only the patch that was read", async (t: TestContext): Promise<void> => {
  const messy: string = "unit A;  \ninterface\nimplementation\nend.\n"
  const project: Project = await Project.open(t, { "A.pas": messy, "B.pas": messy })
  const guidelines = (args: Fields): Promise<Response> => project.call("code_guidelines", args)
  await guidelines({ action: "patch", paths: ["A.pas"], write: true })
  await assert.rejects(guidelines({ action: "apply", paths: ["A.pas"] }), /write_required/)
  await assert.rejects(guidelines({ action: "apply", paths: ["A.pas"], write: "true" }), /invalid_type/)
  assert.deepEqual(project.asked, [])
  await assert.rejects(guidelines({ action: "apply", write: true }), /stale_plan/)
  project.refusal = new Error("the user says no")
  await assert.rejects(guidelines({ action: "apply", paths: ["A.pas"], write: true }), /says no/)
  assert.equal(project.read("A.pas"), messy)

  project.refusal = undefined
  await guidelines({ action: "apply", paths: ["A.pas"], write: true })
  assert.match(project.read("A.pas"), /^unit A;\r?\n/)
  assert.equal(project.read("B.pas"), messy)
})

test("no worker outlives a client that is killed", async (t: TestContext): Promise<void> => {
  const project: Project = await Project.open(t, { "shop.py": "" })
  const program: string = `require(process.argv[1]).CodebaseMap().then((hooks) =>
    hooks.tool.codebase_map_open.execute({}, { sessionID: "s", directory: process.cwd(), abort: new AbortController().signal })).then(console.log)`
  const client: ChildProcess = spawn(process.execPath, ["-e", program, require.resolve("../../protocol/install/files/codebase_map")], {
    cwd: project.directory,
  })
  await once(client.stdout!, "data")
  assert.equal(project.workers(), 1)
  client.kill("SIGKILL")
  await until((): boolean => project.workers() === 0)
})
