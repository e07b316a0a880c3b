// Run a real JavaScript agent on each job in a file, and replace them with what it would send.
import fs from "node:fs";
import path from "node:path";

async function deepagents() {
  const { createSkillsMiddleware, FilesystemBackend } = await import("deepagents");
  const { SystemMessage } = await import("@langchain/core/messages");
  return async (job) => {
    const backend = new FilesystemBackend({ rootDir: job.Root, virtualMode: job.Virtual });
    const middleware = createSkillsMiddleware({ backend, sources: job.Sources });
    const state = (await middleware.beforeModel({ messages: [] }, {})) ?? {};
    const request = { state, messages: [], tools: [], systemMessage: new SystemMessage(job.System) };
    let sent;
    await middleware.wrapModelCall(request, (changed) => {
      sent = changed.systemMessage.text;
      return {};
    });
    return sent;
  };
}

async function gemini() {
  const from = (file) => import(`@google/gemini-cli-core/dist/src/${file}.js`);
  await import("@google/gemini-cli-core");
  const { loadSkillsFromDir } = await from("skills/skillLoader");
  const { SkillManager } = await from("skills/skillManager");
  const { Storage } = await from("config/storage");
  const { renderAgentSkills } = await from("prompts/snippets");
  // The loader leaves the order within a source to the disk.
  const byFolder = (a, b) => Buffer.compare(Buffer.from(a.location), Buffer.from(b.location));
  return async (job) => {
    const manager = new SkillManager();
    if (!job.Sources) await manager.discoverSkills(new Storage(job.Root), [], true);
    for (const source of job.Sources ?? []) {
      manager.addSkillsWithPrecedence((await loadSkillsFromDir(path.resolve(job.Root, source))).sort(byFolder));
    }
    return renderAgentSkills(manager.getSkills().filter((skill) => !skill.isBuiltin));
  };
}

console.warn = console.log = console.debug = () => {};
const agent = await { "deepagents-js": deepagents, gemini }[process.argv[2]]();
const results = [];
for (const job of JSON.parse(fs.readFileSync(process.argv[3], "utf8"))) {
  results.push(await agent(job).then((Prompt) => ({ Prompt }), (error) => ({ Raised: String(error.stack) })));
}
fs.writeFileSync(process.argv[3], JSON.stringify(results));
process.exit(0);
