"""Graphviz, in a process of its own because it holds the GIL. One line of JSON in, one out."""

import faulthandler
import json
import sys
from typing import Any

import pygraphviz

_POINTS = 72  # to the inch


def _point(text: str) -> tuple[float, float]:
    x, y = text.split(",")[-2:]
    return round(float(x), 1), round(-float(y), 1)  # Graphviz's y points up


def lay_out(job: dict[str, Any]) -> dict[str, Any]:
    """Nodes are numbers, so none of a plan's text reaches Graphviz."""
    across = job["direction"] == "LR"
    graph = pygraphviz.AGraph(directed=True, rankdir=job["direction"], ranksep=0.7, nodesep=0.36)
    graph.graph_attr.update(nslimit=8, mclimit=1 if len(job["sizes"]) < 300 else 0.3)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    graph.edge_attr.update(dir="none", tailport="e" if across else "s", headport="w" if across else "n")
    for n, (width, height) in enumerate(job["sizes"]):
        graph.add_node(n, width=width / _POINTS, height=height / _POINTS)
    for n, members in enumerate(job["groups"]):
        graph.add_subgraph(members, name=f"cluster{n}", margin=job["margin"])
    graph.add_edges_from(job["spacers"], style="invis")
    graph.add_edges_from(job["edges"])
    graph.layout("dot")
    routes = (graph.get_edge(*edge).attr["pos"] or "" for edge in job["edges"])
    return {
        "centres": [_point(graph.get_node(n).attr["pos"]) for n in range(len(job["sizes"]))],
        "routes": [[_point(each) for each in route.split(";")[0].split()] for route in routes],
    }


def main() -> None:
    for line in sys.stdin:
        job = json.loads(line)
        # This watchdog needs no GIL, and ends the process even when its parent has gone.
        faulthandler.dump_traceback_later(job["seconds"], exit=True)
        answer = lay_out(job)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
