"""`faultda tour`: a first diagnosis, on simulated recordings that stay on disk to try things on."""

import shlex
from datetime import date, timedelta
from pathlib import Path

import click

from faultda.cli.common import notify, show
from faultda.core.errors import InputError

_NOTE = (
    "SIMULATED recordings, not real ones: a pump is recorded once a day, and the inner race of "
    "its 6205 bearing begins to spall."
)
_FIRST_DAY, _HEALTHY_DAYS, _SECONDS = date(2026, 3, 1), 6, 3
#: The nameplate's speed is a little off, as it is in a plant.
_STATED_RPM, _TRUE_RPM = 1800, 1774
#: How much of the simulator's large fault each later day has.
_GROWTH = (0, 0, 0, 0, 0, 0, 0.2, 0.25, 0.3, 0.4, 0.45, 0.6, 0.8, 1)


@click.command()
@click.argument("folder", metavar="[DIR]", default="faultda-tour", type=Path)
def tour(folder: Path) -> None:
    """Diagnose a simulated pump, and write the page of evidence.

    It needs no download. The recordings stay in DIR, by default faultda-tour.
    """
    from tabulate import tabulate

    from faultda.diagnosis.calls import find_verdicts

    manifest, new, page = folder / "healthy.csv", folder / "new", folder / "evidence.html"
    _record(folder, manifest, new)
    notify(_NOTE)
    verdicts = find_verdicts(
        manifest, new, bearing="6205", rpm=_STATED_RPM, report=page, note=_NOTE, notify=notify
    )
    rows = [[Path(v.file).name, v.condition, v.part, v.severity_db] for v in verdicts]
    show(tabulate(rows, ["File", "Condition", "Part", "Severity (dB)"], floatfmt=".0f"))
    words = ["--train", manifest, "--bearing", 6205, "--rpm", _STATED_RPM, new, "--report", page]
    notify(f"\nTo repeat it, with reasons: faultda diagnose {shlex.join(map(str, words))}")
    notify(f"Open the evidence in a browser: {page.absolute().as_uri()}")


def _record(folder: Path, manifest: Path, new: Path) -> None:
    from scipy.io import wavfile

    from faultda.data.simulator import RATE_HZ, simulate

    marker = folder / "SIMULATED.txt"
    if marker.exists():
        return  # an earlier tour's files, which the user may have changed
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} holds other files. Give the tour a new or empty folder.")
    healthy = folder / "healthy"
    healthy.mkdir(parents=True)
    new.mkdir()
    fault = simulate("inner_large", 0, _TRUE_RPM)
    length, rows = int(_SECONDS * RATE_HZ), ["file,label,rpm"]
    for day, share in enumerate((0,) * _HEALTHY_DAYS + _GROWTH):
        # Any label but a fault's gives a healthy bearing, with noise of its own.
        sound = simulate(f"day {day}", 0, _TRUE_RPM)[:length]
        start = day * length // 7
        samples = (1 - share**2) ** 0.5 * sound + share * fault[start : start + length]
        name = f"simulated_{_FIRST_DAY + timedelta(day)}.wav"
        place = healthy if day < _HEALTHY_DAYS else new
        wavfile.write(place / name, int(RATE_HZ), samples.astype("float32"))
        rows += [f"healthy/{name},healthy,{_STATED_RPM}"] * (place == healthy)
    manifest.write_text("\n".join(rows) + "\n", "utf-8")
    marker.write_text(f"{_NOTE}\n", "utf-8")
