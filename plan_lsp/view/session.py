"""One open page: it is sent what has changed in its picture, and its gestures become edits."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from pydantic import ValidationError

from plan_lsp.errors import BadInput, Refusal
from plan_lsp.model.block import Block
from plan_lsp.view import messages
from plan_lsp.view.details import Json
from plan_lsp.view.frames import Frames
from plan_lsp.view.gestures import drafted
from plan_lsp.view.host import STALE, Host

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 0.005  # lets a keystroke's diagnostics go first
_MOST_PAUSES = 10


class Session:
    def __init__(self, host: Host, send: Callable[[Json], None]) -> None:
        self._host, self._send = host, send
        self._frames = Frames(host, self.changed)
        self._due = asyncio.Event()
        self._is_urgent = False  # the user is waiting for the page, not typing in the editor
        self._tasks: set[asyncio.Task[None]] = set()
        self._proposal: asyncio.Task[Any] | None = None
        self._start(self._keep_drawing())

    def changed(self) -> None:
        """Costs a keystroke nothing: the work is done later."""
        self._due.set()

    def receive(self, data: object) -> None:
        self._start(self._answer(data))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._frames.close()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.get_running_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _keep_drawing(self) -> None:
        cost = 0.0
        while await self._due.wait():
            # The dearer a frame, the longer a lull in the typing it waits for.
            for _ in range(_MOST_PAUSES):
                self._due.clear()
                await asyncio.sleep(0 if self._is_urgent else _PAUSE_SECONDS + min(0.4, 3 * cost))
                if not self._due.is_set():
                    break
            self._due.clear()
            self._is_urgent = False
            started = time.thread_time()
            try:
                self._send(await self._frames.next())
            except Exception:
                log.exception("Could not draw the plan")
                self._send({"type": "notice", "refused": True, "text": "The plan could not be drawn. See the log."})
            cost = time.thread_time() - started

    async def _answer(self, data: object) -> None:
        """Every message gets one reply, which says what version the text has come to."""
        text, refused = "", True
        try:
            text, refused = await self._handle(messages.MESSAGE.validate_python(data)), False
        except (BadInput, Refusal) as error:
            text = str(error)
        except ValidationError:
            text = "The page sent a message that makes no sense here."
        except asyncio.CancelledError:
            text, refused = "Cancelled. Nothing was changed.", False
        except Exception:
            log.exception("Could not handle a message from the page")
            text = "That failed. See the log."
        number = data.get("number") if isinstance(data, dict) else None
        self._send(
            {"type": "notice", "number": number, "refused": refused, "text": text, "version": self._host.version}
        )
        self._is_urgent = True
        self.changed()

    async def _handle(self, message: messages.Message) -> str:
        host, frames, plan = self._host, self._frames, self._frames.catch_up()
        match message:
            case messages.Show():
                frames.look = message
            case messages.Select():
                self._select(frames.keys.find(plan, message.key))
            case messages.Move():
                frames.positions.follow(plan)
                frames.positions.place(frames.keys.require(plan, message.key), frames.look.direction, message.place)
            case messages.Plain():
                await self._do(message.type)
            case _ if message.version != host.version:
                raise Refusal(STALE)
            case messages.Propose():
                self._proposal = asyncio.current_task()
                return await host.propose(message.type, frames.keys.require(plan, message.key), message.instruction)
            case _:
                change = drafted(host.context, frames.keys, message)
                if edits := change.draft.edits():
                    await host.apply(edits, change.label)
                if change.made and (made := change.made.id):
                    frames.selected = plan.graph.ids.get(made)
        return ""

    async def _do(self, name: str) -> None:
        if name == "hello":
            self._frames.forget_page()
        elif name == "next":
            self._select(_after(self._frames.matches() or (), self._frames.selected))
        elif name == "reset":
            self._frames.reset()
        elif name != "cancel":
            await self._host.undo(redo=name == "redo")
        elif self._proposal:
            self._proposal.cancel()

    def _select(self, block: Block | None) -> None:
        self._frames.selected = block
        if block:
            self._host.reveal(block)


def _after(blocks: Sequence[Block], current: Block | None) -> Block:
    if not blocks:
        raise Refusal("No card matches.")
    return blocks[(blocks.index(current) + 1) % len(blocks) if current in blocks else 0]
