"""Names for the parts of a plan that an edit can change, so that only what read them is worked out again.

A facet of tasks, questions and milestones is a key (`estimate`), or `id`, `title` or `problems`. For any
other block its type comes first: `plan.profile`, `owner.after`, `owner.id`. Four more describe the whole:

- `nodes`: a task, question or milestone came, went or changed type; for other blocks, the bare type, as in `phase`
- `edges`: what any of them waits for changed (`nodes` implies it)
- `lines`: a block now starts on another line
- `disk`: files around the plan changed

A mark's facet is its kind, whatever the block, and `layout` is a reader's own record of it. Links count as `needs`.
"""

from collections.abc import Hashable

from plan_lsp.syntax.tree import NODE_TYPES, Tree


def facet_of(tree: Tree, key: str) -> str:
    return key if tree.type in NODE_TYPES else f"{tree.type}.{key}"


def held_by(tree: Tree) -> list[str]:
    """The facets under which a plan lists this block: its type and its keys."""
    keys = [facet_of(tree, field.key) for field in tree.fields]
    return [f"{tree.type} blocks", *keys, *(mark.kind for mark in tree.marks)]


def differing(old: Tree | None, new: Tree | None) -> set[str]:
    """Facets hold meaning, not places: a value that only moved has not changed."""
    before, after = _content(old), _content(new)
    return {facet for facet in before.keys() | after.keys() if before.get(facet) != after.get(facet)}


def _content(tree: Tree | None) -> dict[str, list[Hashable]]:
    if tree is None:
        return {}
    found: dict[str, list[Hashable]] = {"nodes" if tree.type in NODE_TYPES else tree.type: [tree.type]}
    for key, value in (("id", tree.id), ("title", tree.title or tree.id)):
        if value:
            found[facet_of(tree, key)] = [value.text]
    if tree.problems:
        found[facet_of(tree, "problems")] = [(problem.rule, problem.key) for problem in tree.problems]
    for field in tree.fields:
        found.setdefault(facet_of(tree, field.key), []).append(
            (field.origin and field.origin.text, *[value.text for value in field.values])
        )
    for kind, value in tree.marks:
        found.setdefault(kind, []).append((value.text, value.implicit))
    if tree.layout is not None:
        # Which ids are spelt out decides which references to nothing are faults.
        sides = [side for link in tree.links for side in link] + [f.values for f in tree.fields if f.key == "needs"]
        found["needs"] = [tuple([(value.text, value.implicit) for value in side]) for side in sides]
        found["layout"] = [tree.layout]
        found["edges"] = [tree.layout, len(tree.links) and tuple(found["needs"])]
    return found
