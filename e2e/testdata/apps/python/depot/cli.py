from pathlib import Path

import anyio
import click
from click import get_os_args
from rich.console import Console, RenderGroup
from rich.panel import Panel
from rich.progress import Progress
from rich.table import Table

from . import logs, plugins, settings
from .core import newest
from .sync.mirror import Mirror
from .sync.upstream import Upstream

console = Console(highlight=False)


def known_exporters(ctx: click.Context, args: list[str], incomplete: str) -> list[str]:
    return [name for name in plugins.exporters() if name.startswith(incomplete)]


@click.group()
@click.option("--config", type=click.Path(dir_okay=False), default="depot.json")
@click.option("--verbose", is_flag=True, help="Log every request.")
@click.pass_context
def main(ctx: click.Context, config: str, verbose: bool) -> None:
    logs.configure(verbose)
    logs.log.debug("started", arguments=get_os_args())
    ctx.obj = settings.load(Path(config))


@main.resultcallback()
def finished(result: object, **options: object) -> None:
    click.secho("Done.", fg="green", err=True)


@main.command("list")
@click.argument("project")
@click.pass_obj
def list_releases(config: settings.Settings, project: str) -> None:
    releases = Upstream(config).releases(project)
    width, _ = click.get_terminal_size()
    table = Table(title=project, width=min(width, 100))
    table.add_column("Version", no_wrap=True)
    table.add_column("Size", justify="right")
    for release in releases:
        table.add_row(release.version, str(release.size))
    console.print(Panel(RenderGroup(table, f"Newest: {newest(releases).version}")))


@main.command()
@click.argument("projects", nargs=-1)
@click.pass_obj
def sync(config: settings.Settings, projects: tuple[str, ...]) -> None:
    if not projects:
        raise click.UsageError("Name at least one project.")
    mirror = Mirror(config)
    with Progress(console=console, transient=True) as progress:
        task = progress.add_task("Mirroring", total=len(projects))
        for project in projects:
            anyio.run(mirror.pull, project)
            progress.advance(task)
        left: float = progress.tasks[0].total - progress.tasks[0].completed
    console.log(f"{left:.0f} projects were skipped")
