from fastapi import APIRouter, BackgroundTasks, Depends, FastAPI, Query, Request, Response, UploadFile, status
from fastapi.encoders import jsonable_encoder
from fastapi.middleware.cors import CORSMiddleware
from fastapi.openapi.utils import get_openapi
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from werkzeug.http import parse_accept_header, parse_authorization_header

from .. import logs
from ..core import Release, Subscription
from ..settings import Settings
from ..sync.mirror import Mirror
from .auth import Tokens
from .pages import Pages


class RequestLog(BaseHTTPMiddleware):
    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        logs.start_request(request.url.path)
        basic = parse_authorization_header(request.headers.get("authorization"))
        response = await call_next(request)
        logs.log.info("answered", status=response.status_code, basic=basic is not None)
        response.headers["Cache-Control"] = "no-store"
        return response


def project_routes(mirror: Mirror, tokens: Tokens) -> APIRouter:
    router = APIRouter(prefix="/projects", tags=["projects"])
    pages = Pages()

    @router.get("/{project}")
    def show(project: str, request: Request, limit: int = Query(50, ge=1, le=500)) -> Response:
        releases = mirror.upstream.releases(project)[:limit]
        if parse_accept_header(request.headers.get("accept")).best == "text/html":
            return HTMLResponse(pages.render("project", releases=releases))
        return JSONResponse(jsonable_encoder(releases, exclude_none=True))

    @router.post("/{project}/sync", status_code=status.HTTP_202_ACCEPTED, dependencies=[Depends(tokens.user)])
    async def refresh(project: str, tasks: BackgroundTasks) -> None:
        tasks.add_task(mirror.pull, project)

    @router.put("/{project}/{version}", response_model=Release)
    async def upload(project: str, version: str, archive: UploadFile) -> Release:
        release = Release(project=project, version=version)
        if not archive.filename.endswith(".tar.gz"):
            raise ValueError("only source archives are taken")
        await (mirror.folder / release.filename).write_bytes(await archive.read())
        return release

    @router.get("/{project}/{version}")
    def download(project: str, version: str) -> FileResponse:
        release = Release(project=project, version=version)
        return FileResponse(str(mirror.folder / release.filename), filename=release.filename)

    return router


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(title="Depot", docs_url=None)
    tokens = Tokens(settings.secret.get_secret_value())
    subscriptions: list[Subscription] = []
    app.add_middleware(CORSMiddleware, allow_origins=["*"])
    app.add_middleware(RequestLog)
    app.include_router(project_routes(Mirror(settings), tokens))

    @app.post("/subscriptions")
    def subscribe(subscription: Subscription, request: Request, response: Response) -> dict[str, str]:
        subscriptions.append(subscription)
        response.set_cookie("session", tokens.session(subscription.email), httponly=True)
        return {"next": request.url_for("show", project="depot").rstrip("/")}

    @app.exception_handler(ValueError)
    async def refuse(request: Request, error: ValueError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, status_code=status.HTTP_400_BAD_REQUEST)

    app.openapi_schema = get_openapi(title=app.title, version=app.version, routes=app.routes)
    return app
