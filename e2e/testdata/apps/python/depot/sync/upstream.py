from collections.abc import Generator

import httpx
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_exponential

from ..core import Release, normal_name
from ..settings import Settings
from .schemas import read_listing


class BearerAuth(httpx.Auth):
    def __init__(self, token: str) -> None:
        self.token = token

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        request.headers["Authorization"] = f"Bearer {self.token}"
        yield request


class Upstream:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.auth = BearerAuth(settings.secret.get_secret_value())
        self.client = httpx.Client(
            base_url=settings.upstream,
            auth=self.auth,
            proxies=settings.proxy,
            timeout=httpx.Timeout(10.0, connect=2.0),
        )

    @retry(stop=stop_after_attempt(3), wait=wait_exponential(max=8), retry=retry_if_exception_type(httpx.TransportError))
    def releases(self, project: str) -> list[Release]:
        response = self.client.get(f"/projects/{normal_name(project)}", params={"all": "1"})
        if response.status_code == httpx.codes.NOT_FOUND:
            return []
        response.raise_for_status()
        return read_listing(response.json())

    def is_up(self) -> bool:
        return httpx.head(self.settings.upstream, cert="client.pem").is_success

    async def download(self, release: Release) -> bytes:
        limits = httpx.Limits(max_connections=self.settings.workers)
        async with httpx.AsyncClient(base_url=self.settings.upstream, auth=self.auth, limits=limits) as client:
            response = await client.get(f"/files/{release.filename}", follow_redirects=True)
            return await response.aread()
