"""The folder that holds one community: its settings, store and index."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(Path(os.environ.get("SEENIT_HOME") or platformdirs.user_data_path("seenit", False)).expanduser())

    @property
    def settings_file(self) -> Path:
        return self.path / "settings.toml"

    @property
    def store_file(self) -> Path:
        return self.path / "store.sqlite"

    @property
    def index_folder(self) -> Path:
        return self.path / "index"

    @property
    def lock_file(self) -> Path:
        return self.path / "writer.lock"
