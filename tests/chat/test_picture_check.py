import asyncio
import io
import subprocess
import threading

import psutil
import pytest
from PIL import Image
from simcord.preview._media import MediaError

from bot.chat.demo.picture_check import PictureCheck
from tests.wire.process import until


def png():
    Image.new("RGB", (3, 2)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


async def test_a_picture_is_measured_and_a_broken_one_refused():
    checked = await PictureCheck().validate("whole", png())
    assert (checked.width, checked.height) == (3, 2)
    with pytest.raises(MediaError):
        await PictureCheck().validate("broken", png()[:20])


def test_a_check_that_is_slow_to_die_does_not_outlive_the_event_loop(monkeypatch):
    started = []

    class Slow(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            (process := psutil.Process(self.pid)).suspend()
            threading.Timer(2.5, process.resume).start()
            started.append(process)

        def kill(self):
            pass

    async def stop_during_a_check():
        check = PictureCheck()
        checking = asyncio.create_task(check.validate("any", png()))
        await until(lambda: started)
        await check.close()
        await asyncio.wait([checking])

    monkeypatch.setattr(subprocess, "Popen", Slow)
    asyncio.run(stop_during_a_check())
    assert not started[0].is_running()
