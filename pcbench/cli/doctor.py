"""`pcbench doctor`."""

import typer

from pcbench.cli import options


def doctor(as_json: options.Json = False) -> None:
    """Check the installation, the devices and the kernels."""
    from pcbench.report.console import show_rows
    from pcbench.runner.health import checks

    found = list(checks())
    if as_json:
        options.print_json([check._asdict() for check in found])
    else:
        show_rows(
            [{"Check": c.name, "": "ok" if c.ok else "FAILED", "Found": c.detail} for c in found]
        )
    raise typer.Exit(not all(check.ok for check in found))
