"""The folder that holds one community: its settings, store and index."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from bot.maintenance.scratch import sweep


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(Path(os.environ.get("SEENIT_HOME") or platformdirs.user_data_path("seenit", False)).expanduser())

    def create(self) -> None:
        """Only its owner may look into a new home, since the store can hold private channels' threads."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        sweep(self.path)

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
    def weights_folder(self) -> Path:
        return self.path / "weights"

    @property
    def lock_file(self) -> Path:
        return self.path / "writer.lock"
