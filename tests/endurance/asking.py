"""Every request that the server answers, for one place in a document."""

from tests.endurance.client import between

WHOLE = ("documentSymbol", "foldingRange", "documentLink", "semanticTokens/full", "codeLens")
_AT_A_PLACE = ("hover", "definition", "completion", "documentHighlight", "prepareRename", "prepareCallHierarchy")
# No model is set up, so these follow a pattern or refuse.
_COMMANDS = ("splitTask", "expandTask", "estimateTask", "mendCriterion", "draftPlan", "reviewPlan", "handoff")


def requests(uri, at, to, name="renamed"):
    document = {"textDocument": {"uri": uri}}
    place, stretch = document | {"position": at}, document | {"range": between(at, to)}
    own = {
        **dict.fromkeys(WHOLE, document),
        **dict.fromkeys(_AT_A_PLACE, place),
        **dict.fromkeys(("semanticTokens/range", "inlayHint"), stretch),
        "references": place | {"context": {"includeDeclaration": True}},
        "rename": place | {"newName": name},
        "codeAction": stretch | {"context": {"diagnostics": []}},
        "formatting": document | {"options": {"tabSize": 2, "insertSpaces": True}},
    }
    found = [(f"textDocument/{method}", params) for method, params in own.items()]
    return [*found, ("workspace/symbol", {"query": name[:2]}), ("plan/status", {"uri": uri})]


def commands(uri, at):
    arguments = [{"uri": uri, "line": at["line"]}]
    return [("workspace/executeCommand", {"command": f"plan.{name}", "arguments": arguments}) for name in _COMMANDS]


def follow_ups(method, result):
    """The requests that take an earlier answer."""
    if method == "textDocument/prepareCallHierarchy":
        return [(f"callHierarchy/{way}Calls", {"item": item}) for item in result for way in ("incoming", "outgoing")]
    if method == "textDocument/codeAction":
        return [("codeAction/resolve", action) for action in result if "data" in action]
    return []


def edits_in(method, result):
    """Each set of text edits that an answer offers."""
    if method == "textDocument/formatting":
        return [result]
    if method == "textDocument/rename":
        return [change["edits"] for change in result["documentChanges"]]
    actions = {"textDocument/codeAction": result, "codeAction/resolve": [result]}.get(method, ())
    return [change["edits"] for action in actions for change in action.get("edit", {}).get("documentChanges", ())]
