from typing import Any

import jinja2
from jinja2 import Environment, Markup, PackageLoader, select_autoescape
from werkzeug.urls import url_encode
from werkzeug.utils import secure_filename

from ..core import Release


@jinja2.contextfilter
def download_link(context: Any, release: Release) -> str:
    query = url_encode({"from": context["page"]})
    name = secure_filename(release.filename)
    return Markup('<a href="/files/{0}?{1}">{0}</a>').format(name, query)


class Pages:
    def __init__(self) -> None:
        self.environment = Environment(loader=PackageLoader("depot.web"), autoescape=select_autoescape())
        self.environment.filters["download_link"] = download_link

    def render(self, page: str, **values: Any) -> str:
        try:
            template = self.environment.get_template(f"{page}.html")
        except jinja2.TemplateNotFound:
            return str(jinja2.escape(f"No page {page}"))
        return template.render(page=page, **values)
