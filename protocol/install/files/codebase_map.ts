// Written by `codinglanguage-mapper opencode install`, which keeps a file that you edit. Checksum 0000000000000000
//
// Gives OpenCode the mapper's tools. Each chat has one Protocol 3 worker, and so a focus of its own.
// OpenCode takes every export for a plugin, so there is only one.
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process"

const COMMAND: string = "codinglanguage-mapper"
const TIMEOUT_SECONDS: number = 120
const IDLE_SECONDS: number = 60
const GRACE_SECONDS: number = 10
const STDERR_CHARS: number = 2000
// OpenCode drops a longer line whole. The worker's responses are shorter.
const RESPONSE_BYTES: number = 51_200

// The installer fills in the mapper's table of verbs.
const VERBS: Record<string, Verb> = {}

type Fields = Record<string, unknown>
type Timer = ReturnType<typeof setTimeout>

/** A response: what goes to the model, and what the plugin reads in it. */
interface Answer {
  output: string
  failed: boolean
  planID?: string
}

function after(seconds: number, act: () => void): Timer {
  return setTimeout(act, seconds * 1000)
}

/** Spells out the characters that a terminal would act on. */
function inert(text: string): string {
  const spell = (c: string): string => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0")
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, spell)
}

function parseAnswer(line: string): Answer | undefined {
  try {
    const response: { schema?: number; text?: string; error?: unknown; result?: { plan_id?: string } } =
      JSON.parse(line)
    if (response.schema !== 3) return undefined
    return { output: response.text ?? line, failed: response.error !== undefined, planID: response.result?.plan_id }
  } catch {
    return undefined
  }
}

/** One worker process, which takes one request at a time. It ends by itself if OpenCode is killed. */
class Worker {
  usable: boolean = true
  private readonly child: ChildProcessWithoutNullStreams
  private readonly ended: Promise<void>
  private stdout: string = ""
  private stderr: string = ""
  private limit: number = RESPONSE_BYTES
  private waiting?: { resolve(answer: Answer): void; reject(error: Error): void }

  constructor(directory: string) {
    this.child = spawn(COMMAND, ["worker", "--folder", directory], { cwd: directory, shell: false, windowsHide: true })
    this.ended = new Promise((resolve: () => void): void => void this.child.on("exit", resolve).on("error", resolve))
    this.child.on("error", (error: Error): void => {
      this.fail(`could not be started (${error.message}): is ${COMMAND} installed, and on the PATH?`)
    })
    this.child.on("close", (status, signal): void => this.fail(`ended with ${signal ?? `status ${status}`}`))
    this.child.stdin.on("error", (): void => {}) // "close" follows, and says why.
    this.child.stdout.setEncoding("utf8").on("data", (text: string): void => this.receive(text))
    this.child.stderr.setEncoding("utf8").on("data", (text: string): void => {
      this.stderr = (this.stderr + inert(text)).slice(-STDERR_CHARS)
    })
  }

  async ask(request: Fields, abort: AbortSignal): Promise<Answer> {
    const giveUp = (): void => this.fail(`gave no answer within ${TIMEOUT_SECONDS} seconds`)
    const deadline: Timer = after(TIMEOUT_SECONDS, giveUp)
    const cancel = (): void => this.fail("was stopped, as the call was cancelled")
    abort.addEventListener("abort", cancel)
    this.limit = request.tool ? 2 * RESPONSE_BYTES : RESPONSE_BYTES // A text is unescaped before OpenCode sees it.
    try {
      return await new Promise<Answer>((resolve, reject): void => {
        this.waiting = { resolve, reject }
        this.child.stdin.write(JSON.stringify(request) + "\n")
      })
    } finally {
      this.waiting = undefined
      clearTimeout(deadline)
      abort.removeEventListener("abort", cancel)
    }
  }

  /** Lets a worker that is not busy save its cache first. */
  stop(): Promise<void> {
    if (this.waiting) this.fail("was stopped, as its chat has ended")
    else this.retire()
    return this.ended
  }

  private receive(text: string): void {
    if (!this.usable) return
    this.stdout += text
    if (Buffer.byteLength(this.stdout) > this.limit) return this.fail(`sent more than ${this.limit} bytes`)
    if (!this.stdout.includes("\n")) return
    const answer: Answer | undefined = parseAnswer(this.stdout.trim())
    this.stdout = ""
    if (answer && this.waiting) this.waiting.resolve(answer)
    else this.fail("sent something that is no Protocol 3 response")
  }

  private fail(cause: string): void {
    const said: string = this.stderr.trim() && `\nIts last output on stderr:\n${this.stderr.trim()}`
    const message: string = `The mapper's worker ${cause}. The next call starts a new one, with no focus.${said}`
    this.waiting?.reject(new Error(message))
    this.retire()
    this.child.kill()
  }

  private retire(): void {
    if (!this.usable) return
    this.usable = false
    this.child.stdin.end()
    const lastResort: Timer = after(GRACE_SECONDS, (): void => void this.child.kill("SIGKILL"))
    void this.ended.then((): void => clearTimeout(lastResort))
  }
}

/** Puts a chat's requests in series, and keeps a worker for them while they keep coming. */
class Chat {
  /** The last patch that this chat has read and not applied. */
  reviewedPlan?: string
  private readonly directory: string
  private worker?: Worker
  private queue: Promise<unknown> = Promise.resolve()
  private idle?: Timer
  private closed: boolean = false

  constructor(directory: string) {
    this.directory = directory
  }

  ask(request: Fields, abort: AbortSignal): Promise<Answer> {
    const answer: Promise<Answer> = this.queue.then((): Promise<Answer> => this.askNow(request, abort))
    this.queue = answer.catch((): void => {})
    return answer
  }

  async close(): Promise<void> {
    this.closed = true
    clearTimeout(this.idle)
    await this.worker?.stop()
  }

  private async askNow(request: Fields, abort: AbortSignal): Promise<Answer> {
    if (this.closed || abort.aborted) throw new Error("The call was cancelled.")
    clearTimeout(this.idle)
    const worker: Worker = this.worker?.usable ? this.worker : (this.worker = new Worker(this.directory))
    try {
      const answer: Answer = await worker.ask(request, abort)
      if (answer.failed) throw new Error(answer.output)
      return answer
    } finally {
      if (worker.usable) this.idle = after(IDLE_SECONDS, (): void => void worker.stop())
    }
  }
}

/** The part of JSON Schema that the tools need. */
interface Schema {
  type: "string" | "integer" | "boolean" | "array" | "object"
  description?: string
  enum?: string[]
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  additionalProperties?: boolean
}

interface Verb {
  description: string
  schema: Schema
}

interface ToolContext {
  sessionID: string
  directory: string
  abort: AbortSignal
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: Fields }): Promise<void>
}

interface Tool {
  description: string
  parameters: Record<string, Schema>
  required: string[]
  defaults?: Fields
  /** The fields of the request that no argument can change. */
  fixed?: Fields
  send?(chat: Chat, args: Fields, context: ToolContext): Promise<Answer>
}

const text = (description?: string): Schema => ({ type: "string", description })
const oneOf = (values: string, description?: string): Schema => ({ ...text(description), enum: values.split(" ") })
const listOf = (items: Schema, description?: string): Schema => ({ type: "array", items, description })

const LANGUAGES: Record<string, string> = {
  python: "Python", rust: "Rust", csharp: "C#", delphi: "Delphi", cpp: "C and C++",
}
const BOUNDS: Record<string, Schema> = {
  cursor: text("page.next_cursor"), max_items: { type: "integer" }, max_chars: { type: "integer" },
}
const SCOPE: Record<string, Schema> = { project_id: text(), file_id: text("ID or path") }
const FILES: Record<string, Schema> = {
  languages: listOf(oneOf(Object.keys(LANGUAGES).join(" "))),
  paths: listOf(text(), "gitignore patterns"),
}

function findTool(language: string): Tool {
  return {
    description: `Find ${LANGUAGES[language]} declarations by name. Gives 5 results unless max_items is raised.`,
    parameters: { query: text(), ...SCOPE, ...BOUNDS },
    required: ["query"],
    defaults: { max_items: 5, max_chars: 4000 },
    fixed: { action: "find", languages: [language] },
  }
}

/** OpenCode enforces the permission "ask" only for a plugin's tool that asks. */
async function askLeave(action: string, args: Fields, context: ToolContext): Promise<void> {
  if (args.write !== true) return
  await context.ask({ permission: "code_guidelines", patterns: [action], always: [action], metadata: args })
}

/** Once a chat has read a patch, apply writes that patch or nothing. */
async function sendGuidelines(chat: Chat, given: Fields, context: ToolContext): Promise<Answer> {
  const { action: operation, ...args } = given
  if (operation === "apply") {
    await askLeave(operation, args, context)
    args.plan_id ??= chat.reviewedPlan
  }
  const answer: Answer = await chat.ask({ ...args, action: "guidelines", operation }, context.abort)
  if (operation === "patch") chat.reviewedPlan = answer.planID
  if (operation === "apply") chat.reviewedPlan = undefined
  return answer
}

const ACTIONS: string[] = ["open", "find", "inspect", "trace", "focus", "problems"]
/** The verbs that are none of those actions. They answer in text, as the MCP tools do. */
const TEXT_VERBS: [string, Verb][] = Object.entries(VERBS).filter(([name]): boolean => !ACTIONS.includes(name))

function usage([name, { description, schema }]: [string, Verb]): string {
  return `\n${name}(${Object.keys(schema.properties ?? {}).join(", ")}): ${description}`
}

async function sendAction(chat: Chat, { action, ...args }: Fields, context: ToolContext): Promise<Answer> {
  if (ACTIONS.includes(String(action))) return chat.ask({ ...args, action }, context.abort)
  await askLeave(String(action), args, context)
  return chat.ask({ tool: action, arguments: args }, context.abort)
}

const TOOLS: Record<string, Tool> = {
  codebase_map: {
    description:
      "Ask the semantic map of this Python, Rust, C#, Delphi and C++ repository: find in several languages, " +
      "inspect a detail, trace a relation, or list problems. With no target, inspect and trace use the focus. " +
      "These actions answer in text:" + TEXT_VERBS.map(usage).join(""),
    parameters: {
      action: oneOf([...ACTIONS, ...TEXT_VERBS.map(([name]): string => name)].join(" ")),
      ...Object.assign({}, ...Object.values(VERBS).map((verb: Verb): unknown => verb.schema.properties)),
      query: text("for find and search"),
      target_id: text(),
      target: text("in place of target_id: Type.member or path:line"),
      detail: oneOf("summary declaration members context body implementations", "for inspect"),
      relation: oneOf("references callers callees uses used_by writes inherits implements ffi", "for trace"),
      kinds: listOf(text(), "such as class or method"),
      ...SCOPE,
      ...FILES,
      ...BOUNDS,
    },
    required: ["action"],
    send: sendAction,
  },
  code_guidelines: {
    description:
      "Formatting rules: detect them, audit the source, or preview a patch. These only read. " +
      "apply writes the patch: it needs write: true, and the same paths and languages as the patch.",
    parameters: {
      action: oneOf("detect audit patch apply"),
      write: { type: "boolean" },
      plan_id: text("for apply: that of the patch"),
      ...SCOPE,
      ...FILES,
      ...BOUNDS,
    },
    required: ["action"],
    send: sendGuidelines,
  },
  codebase_map_open: {
    description: "List the repository's projects. Call it first.",
    parameters: BOUNDS,
    required: [],
    fixed: { action: "open" },
  },
  codebase_map_focus: {
    description: "Select a symbol for the calls that follow.",
    parameters: { target_id: text("from a result") },
    required: ["target_id"],
    fixed: { action: "focus" },
  },
  codebase_map_inspect_declaration: {
    description: "Read the declaration of the focused symbol. Needs no arguments.",
    parameters: { target_id: text("another symbol"), ...BOUNDS },
    required: [],
    fixed: { action: "inspect", detail: "declaration" },
  },
}
for (const language of Object.keys(LANGUAGES)) TOOLS[`codebase_map_find_${language}`] = findTool(language)

/** OpenCode checks no arguments. This checks names and choices, so that no tool does another's job. */
function checked(tool: Tool, given: Fields): Fields {
  const args: Fields = { ...tool.defaults }
  for (const [name, value] of Object.entries(given)) {
    if (value === null || value === undefined || value === "" || Object.hasOwn(tool.fixed ?? {}, name)) continue
    if (!Object.hasOwn(tool.parameters, name)) {
      const known: string = Object.keys(tool.parameters).join(", ")
      throw new Error(`Unknown argument ${JSON.stringify(name.slice(0, 80))}: use ${known}.`)
    }
    const choices: unknown[] | undefined = tool.parameters[name]?.enum
    if (choices && !choices.includes(value)) {
      throw new Error(`The argument ${name} must be one of ${choices.join(", ")}.`)
    }
    args[name] = value
  }
  const missing: string | undefined = tool.required.find((name: string): boolean => args[name] === undefined)
  if (missing) throw new Error(`The argument ${missing} is missing.`)
  return { ...args, ...tool.fixed }
}

interface OpenCodeTool {
  description: string
  args: Record<string, Schema>
  execute(args: Fields | undefined, context: ToolContext): Promise<string>
}

interface Hooks {
  tool: Record<string, OpenCodeTool>
  "tool.definition"(input: { toolID: string }, output: { jsonSchema?: Schema }): Promise<void>
  event(input: { event: { type: string; properties?: { info?: { id?: string } } } }): Promise<void>
  dispose(): Promise<void>
}

export async function CodebaseMap(): Promise<Hooks> {
  const chats: Map<string, Chat> = new Map()

  const offer = (tool: Tool): OpenCodeTool => ({
    description: tool.description,
    args: tool.parameters,
    async execute(given: Fields | undefined, context: ToolContext): Promise<string> {
      const args: Fields = checked(tool, given ?? {})
      const chat: Chat = chats.get(context.sessionID) ?? new Chat(context.directory)
      chats.set(context.sessionID, chat)
      return (await (tool.send?.(chat, args, context) ?? chat.ask(args, context.abort))).output
    },
  })

  async function close(sessionID: string): Promise<void> {
    const chat: Chat | undefined = chats.get(sessionID)
    chats.delete(sessionID)
    await chat?.close()
  }

  return {
    tool: Object.fromEntries(Object.entries(TOOLS).map(([name, tool]): [string, OpenCodeTool] => [name, offer(tool)])),
    // From args alone, OpenCode would tell the model that every argument is required.
    async "tool.definition"({ toolID }, output): Promise<void> {
      const tool: Tool | undefined = Object.hasOwn(TOOLS, toolID) ? TOOLS[toolID] : undefined
      if (!tool) return
      const { parameters: properties, required } = tool
      output.jsonSchema = { type: "object", properties, required, additionalProperties: false }
    },
    async event({ event }): Promise<void> {
      if (event.type === "session.deleted") await close(event.properties?.info?.id ?? "")
    },
    async dispose(): Promise<void> {
      await Promise.all([...chats.keys()].map(close))
    },
  }
}
