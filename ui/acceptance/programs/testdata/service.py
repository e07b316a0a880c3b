"""A deepagents service with one sub-agent. The argument picks the model's API."""
import sys

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend
from langchain_anthropic import ChatAnthropic
from langchain_google_genai import ChatGoogleGenerativeAI
from langchain_openai import AzureChatOpenAI, ChatOpenAI

api, _, streamed = sys.argv[1].partition("+")
if api == "anthropic":
    model = ChatAnthropic(model="claude-haiku-4-5", streaming=bool(streamed))
elif api == "azure":
    model = AzureChatOpenAI(azure_deployment="made-up", api_version="2024-10-21")
elif api == "gemini":
    model = ChatGoogleGenerativeAI(model="gemini-2.5-flash", streaming=bool(streamed))
else:
    model = ChatOpenAI(model="made-up", use_responses_api=api == "responses", streaming=bool(streamed))

backend = CompositeBackend(
    default=FilesystemBackend(root_dir="lib"),
    routes={"/shared/": FilesystemBackend(root_dir="common"), "/skills/base/nested/": FilesystemBackend(root_dir="one")},
)
legal = {"name": "legal", "description": "Reads contracts.", "system_prompt": "Be exact.", "skills": ["/skills/legal/"]}
agent = create_deep_agent(
    model=model,
    system_prompt="The operator's words.",
    backend=backend,
    skills=["/shared/", "/skills/base/", ("/skills/team/", "Our team")],
    subagents=[legal],
)
state = agent.invoke({"messages": "The user's secret.", "pinned_skills": ["pdf"]})
assert state["messages"][-1].text == "Done.", state["messages"][-1]
