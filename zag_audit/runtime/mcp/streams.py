"""A server on standard streams. The SDK's own transport takes a line of any length, and outlives a kill."""

import os
import subprocess
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import IO, Any

import anyio
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from zag_audit.runtime.hosts.kept import KEEPER
from zag_audit.runtime.hosts.processes import launcher
from zag_audit.runtime.mcp.watch import Watch

_PIECE = 2**16
_GRACE = 1  # seconds for a server to leave by itself, once its input has ended
_PATIENCE = 5


class Program:
    """It runs under the keeper, which ends all that it started when zag stops it, or dies."""

    def __init__(self, command: Sequence[str], folder: str, env: Mapping[str, str]) -> None:
        self._argv, self._env = launcher(command, folder), env
        self._complaints = b""

    @asynccontextmanager
    async def __call__(self, watch: Watch) -> AsyncIterator[Any]:
        deliver, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, collect = anyio.create_memory_object_stream[SessionMessage]()
        with ExitStack() as stack, deliver, incoming, outgoing, collect:
            head = self._start(stack, watch)
            assert head.stdin and head.stdout and head.stderr
            for pipe in (head.stdin, head.stdout, head.stderr):
                os.set_blocking(pipe.fileno(), False)
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(_write, head.stdin, collect)
                tasks.start_soon(self._listen, head.stdout, head.stderr, deliver, watch)
                try:
                    yield incoming, outgoing
                finally:
                    tasks.cancel_scope.cancel()

    def _start(self, stack: ExitStack, watch: Watch) -> subprocess.Popen[bytes]:
        theirs, ours = os.pipe()
        lifeline = stack.enter_context(os.fdopen(ours, "wb"))
        with os.fdopen(theirs, "rb"):
            head = subprocess.Popen(
                [*KEEPER, str(theirs), "-1", *self._argv],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd="/",
                env=self._env,
                pass_fds=[theirs],
                start_new_session=True,
            )

        @stack.callback
        def stop() -> None:
            assert head.stdin and head.stdout and head.stderr
            with head.stdout, head.stderr:
                head.stdin.close()
                with lifeline, suppress(subprocess.TimeoutExpired):
                    head.wait(0 if watch.fault.done() else _GRACE)
                with suppress(subprocess.TimeoutExpired):
                    head.wait(_PATIENCE)

        return head

    async def _listen(
        self, output: IO[bytes], errors: IO[bytes], deliver: ObjectSendStream[Any], watch: Watch
    ) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._overhear, errors, watch)
            await _read(output, deliver, watch)
            tasks.cancel_scope.deadline = anyio.current_time() + _GRACE
        last = self._complaints.decode(errors="replace").strip().rpartition("\n")[2]
        watch.fail(f"has ended. Its last words: {last}" if last else "has ended")

    async def _overhear(self, errors: IO[bytes], watch: Watch) -> None:
        async for piece in _pieces(errors, watch):
            self._complaints = (self._complaints + piece)[-_PIECE:]


async def _pieces(pipe: IO[bytes], watch: Watch) -> AsyncIterator[bytes]:
    while True:
        await anyio.wait_readable(pipe.fileno())
        if not ((piece := os.read(pipe.fileno(), _PIECE)) and watch.admits(piece)):
            return
        yield piece


async def _read(output: IO[bytes], deliver: ObjectSendStream[Any], watch: Watch) -> None:
    rest = b""
    async for piece in _pieces(output, watch):
        *lines, rest = (rest + piece).split(b"\n")
        for line in filter(bytes.strip, lines):
            try:
                await deliver.send(SessionMessage(jsonrpc_message_adapter.validate_json(line, by_name=False)))
            except ValueError:
                watch.fail("printed a line that is not JSON-RPC")
                return
            except anyio.BrokenResourceError:
                return


async def _write(pipe: IO[bytes], collect: ObjectReceiveStream[SessionMessage]) -> None:
    async for each in collect:
        data = memoryview(each.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
        with suppress(BrokenPipeError):  # the reader will say that it has ended
            while data:
                await anyio.wait_writable(pipe.fileno())
                data = data[os.write(pipe.fileno(), data) :]
