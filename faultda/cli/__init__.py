"""The command line. Commands import the heavy libraries only when they run."""

import atexit
import gc
from typing import Any

import click

from faultda import __version__
from faultda.cli import data, diagnose, init, results, run, tour
from faultda.core.errors import InputError

INTERRUPTED = 130


class _Mistake(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except InputError as error:
            raise _Mistake(str(error)) from None
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise _Mistake(f"{place}{error.strerror or error}.") from None
        except MemoryError:
            raise _Mistake("out of memory. Use fewer or shorter windows or recordings.") from None
        except KeyboardInterrupt:
            stored = " What had finished is stored; run again to go on."
            resumes = context.invoked_subcommand not in ("diagnose", "train")
            click.echo(f"\nInterrupted.{stored * resumes}", err=True)
            context.exit(INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="faultda")
def main() -> None:
    """Diagnose bearing and gear faults across loads and speeds.

    Start with: faultda tour (a diagnosis), or faultda run demo (an experiment)
    """
    # Or Python would spend a quarter of a second collecting the libraries' objects as it exits.
    atexit.register(gc.freeze)


for command in (
    run.run,
    run.methods,
    results.table,
    results.runs,
    results.plot,
    results.report,
    diagnose.train,
    diagnose.diagnose,
    tour.tour,
    init.init,
    data.data,
):
    main.add_command(command)
