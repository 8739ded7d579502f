import anyio
from anyio import to_thread
from anyio.abc import TaskGroup

from .. import Settings
from ..core import Release
from ..logs import log
from .upstream import Upstream


class Mirror:
    def __init__(self, settings: Settings) -> None:
        self.folder = anyio.Path(settings.storage)
        self.upstream = Upstream(settings)
        self.limiter = anyio.CapacityLimiter(settings.workers)
        self.lock = anyio.create_lock()
        self.finished = anyio.Event()

    async def pull(self, project: str) -> None:
        releases = await to_thread.run_sync(self.upstream.releases, project)
        await self.folder.mkdir(parents=True, exist_ok=True)
        try:
            async with anyio.create_task_group() as group:
                for release in releases:
                    group.start_soon(self.save, release)
                await self.watch(group)
        except anyio.ExceptionGroup:
            log.exception("some downloads failed", project=project)
        await self.finished.set()

    async def watch(self, group: TaskGroup) -> None:
        await group.spawn(self.report)

    async def report(self) -> None:
        await anyio.sleep(1)
        log.info("downloading", running=self.limiter.borrowed_tokens)

    async def save(self, release: Release) -> None:
        target = self.folder / release.filename
        if await target.exists():
            return
        async with self.limiter:
            with anyio.move_on_after(60) as scope:
                data = await self.upstream.download(release)
            if scope.cancel_called:
                return
        async with self.lock:
            await target.write_bytes(data)

    async def resize(self, workers: int) -> None:
        await self.limiter.set_total_tokens(workers)
