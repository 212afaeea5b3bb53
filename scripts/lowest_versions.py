"""Prints each dependency at the lowest version that pyproject.toml allows, as constraints for an installer."""

import re
import tomllib
from pathlib import Path

if __name__ == "__main__":
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    for requirement in [*project["dependencies"], *extras["ocr"], *extras["mcp"]]:
        if floor := re.match(r"([\w.-]+)(?:\[\w+\])?>=([\w.]+)", requirement):
            print(f"{floor[1]}=={floor[2]}")
        elif ";" not in requirement:
            raise SystemExit(f"{requirement} has no lowest version. Write it as name>=version.")
