"""The MCP SDK lives here, and only translates."""

from collections.abc import Callable
from functools import wraps
from inspect import getdoc
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from plan_lsp import __version__
from plan_lsp.agents.guide import guide
from plan_lsp.agents.tools import Tools
from plan_lsp.errors import BadInput, Refusal

_INSTRUCTIONS = """\
Works through plans: .plan files and Markdown task lists. The loop: `claim` a task, do what its hand-off says, run its \
verify commands yourself, then `set` its status and result. Stop when `claim` gives no task; `ready` says why. \
A change that would add an error is refused, and leaves the file as it was."""


def mcp_server(folder: Path) -> MCPServer:
    server = MCPServer("plan", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = Tools(folder)
    reading: list[Callable[..., Any]] = [tools.check, tools.ready, tools.handoff, tools.schedule, guide]
    writing: list[Callable[..., Any]] = [tools.claim, tools.set, tools.add, tools.split, tools.answer]
    for tool in (*reading, *writing):
        hints = ToolAnnotations(read_only_hint=tool in reading, open_world_hint=False)
        server.tool(description=getdoc(tool), annotations=hints)(_explained(tool))
    return server


def _explained(tool: Callable[..., Any]) -> Callable[..., Any]:
    """The SDK hides the message of any other exception from the agent."""

    @wraps(tool)
    def call(**arguments: Any) -> Any:
        try:
            return tool(**arguments)
        except (BadInput, Refusal) as error:
            raise ToolError(str(error)) from None

    return call
