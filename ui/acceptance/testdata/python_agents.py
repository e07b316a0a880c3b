"""Run a real Python agent on each job in a file, and replace them with what it would send."""
import json
import logging
import os
import sys
from pathlib import Path

logging.disable(logging.CRITICAL)


def through(middleware, system):
    from langchain.agents.middleware.types import ModelRequest
    from langchain_core.messages import SystemMessage

    state = middleware.before_agent({}, None, {}) or {}
    request = ModelRequest(model=None, messages=[], state=state, system_message=SystemMessage(system) if system else None)
    sent = []
    middleware.wrap_model_call(request, sent.append)
    return "".join(block["text"] for block in sent[0].system_message.content_blocks)


def deepagents(job):
    from deepagents.backends.filesystem import FilesystemBackend
    from deepagents.middleware.skills import SkillsMiddleware

    backend = FilesystemBackend(root_dir=job["Root"], virtual_mode=job["Virtual"])
    sources = [tuple(reversed(s.split("=", 1))) if "=" in s else s for s in job["Sources"]]
    return through(SkillsMiddleware(backend=backend, sources=sources), job["System"])


def deepagents_code(job):
    from deepagents.backends.filesystem import FilesystemBackend
    from deepagents.middleware.skills import _derive_source_label
    from deepagents_code.agent import get_skill_sources
    from deepagents_code.plugins.adapters.skills_middleware import PluginSkillsMiddleware
    from deepagents_code.project_utils import ProjectContext

    os.chdir(job["Root"])
    sources = [tuple(reversed(s.split("=", 1))) if "=" in s else (s, _derive_source_label(s)) for s in job["Sources"] or []]
    sources = sources or get_skill_sources("agent", ProjectContext.from_user_cwd(Path(job["Root"])))
    backend = FilesystemBackend(root_dir=job["Root"], virtual_mode=job["Virtual"])
    return through(PluginSkillsMiddleware(backend=backend, sources=sources), job["System"])


def spec(job):
    from skills_ref import to_prompt, validate

    def valid(folder):
        try:
            return not validate(folder)
        except Exception:
            return False

    folders = []
    for source in job["Sources"]:
        source = Path(job["Root"], source)
        if (source / "SKILL.md").is_file():
            folders.append(source)
        elif source.is_dir():
            folders += sorted((c for c in source.iterdir() if c.is_dir()), key=lambda c: f"{c.resolve()}/")
    return to_prompt(list({f.resolve(): f for f in folders if valid(f)}.values()))


agent = {"deepagents": deepagents, "deepagents-code": deepagents_code, "spec": spec}[sys.argv[1]]
results = []
for job in json.loads(Path(sys.argv[2]).read_text()):
    try:
        results.append({"Prompt": agent(job)})
    except ImportError:
        raise
    except Exception as error:
        results.append({"Raised": f"{type(error).__name__}: {error}"})
Path(sys.argv[2]).write_text(json.dumps(results))
