"""score.py's `replies` with a language model, whose answers the relay plays back.

    python -m benchmarks.assistant.quality DATA WORK FOLDER

Run it once to record the requests in FOLDER, have a model answer them, and run it again. WORK holds the homes with
left-out weights, as for benchmarks.quality. With --url and --model it asks a real server instead.
"""

import argparse
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from benchmarks import left_out, score
from benchmarks.assistant.relay import Relay
from benchmarks.tables import print_table

INVENTED = Path(__file__).with_name("invented")


class Assisted(score.Product):
    """Keeps what was answered, and gives each home the settings for as long as it is asked."""

    def __init__(self, data: Path, homes: Path, settings: str, *, has_archive: bool = True) -> None:
        super().__init__(argparse.Namespace(command=left_out.SEENIT, homes=homes, data=data, only=None))
        self.settings, self.has_archive, self.pairs = settings, has_archive, []

    def batch(self, home: Path, verb: str, cases: list[dict]) -> list[tuple[dict, dict]]:
        home = home if self.has_archive else self.homes / "empty"
        home.mkdir(exist_ok=True)
        (file := home / "settings.toml").write_text(self.settings)
        try:
            self.pairs += (pairs := super().batch(home, verb, [case for case in cases if case["keys"]]))
        finally:
            file.unlink()
        return pairs

    def figures(self) -> dict[str, float]:
        figures = score.replies(self, lambda *_: None)
        return figures | {"by the model": sum(result["assisted"] for _, result in self.pairs)}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--url", help="A real server, in place of the relay.")
@click.option("--model", default="relay")
def main(data: Path, work: Path, folder: Path, url: str | None, model: str) -> None:
    with ExitStack() as stack:
        address = url or f"{stack.enter_context(Relay(folder)).origin}/v1"
        table = f'[assistant]\nurl = "{address}"\n'
        table += f'model = "{model}"\ncheck = {str(bool(url)).lower()}\nper_day = 100000\n'
        stack.callback(shutil.rmtree, fresh := Path(tempfile.mkdtemp()))
        real = {
            "Real questions": Assisted(data, work / "homes", table),
            "Real questions, quotes only": Assisted(data, work / "homes", f'{table}writes = "never"\n'),
        }
        invented = {
            "Invented project": Assisted(INVENTED, fresh, table),
            "Invented project, no archive": Assisted(INVENTED, fresh, table, has_archive=False),
            "Invented project, no model": Assisted(INVENTED, fresh, ""),
        }
        print_table("Replies", {name: run.figures() for name, run in (real | invented).items()})


if __name__ == "__main__":
    main()
