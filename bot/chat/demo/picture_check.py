"""SimCord checks each picture in a process, and gives that a second to die when the demo stops.

On a busy computer it can outlive the event loop, which ends in a traceback. Here a thread runs the
same process, and Python waits for the thread.
"""

import asyncio
import struct
import subprocess
import sys
from importlib.resources import files

from simcord.preview import _media

_PROGRAM = str(files("simcord.preview") / "_media_worker.py")


class PictureCheck(_media.MediaWorker):
    async def _decode(self, key: str, blob: bytes, media_time: float | None) -> _media.MediaInfo:
        request = struct.pack("!dQ", -1 if media_time is None else media_time, len(blob)) + blob
        try:
            async with self._lock:
                done = await asyncio.to_thread(
                    subprocess.run,
                    [sys.executable, _PROGRAM],
                    input=request,
                    capture_output=True,
                    check=True,
                    timeout=_media.WORKER_DEADLINE_SECONDS,
                )
        except subprocess.SubprocessError as error:
            raise _media.MediaError("The picture could not be checked.") from error
        return _media._read_result(done.stdout, blob)
