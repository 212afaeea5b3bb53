"""How a command opens the home."""

from typing import TYPE_CHECKING

from bot.cli.home_folder import find_home
from bot.cli.terminal import progress_bar
from bot.settings import load_settings
from index.encoders import load_encoder

if TYPE_CHECKING:
    from bot.core.archive import Archive


def open_archive(*, preload: bool = False) -> "Archive":
    """With `preload`, the model loads on another core while the rest of seenit does."""
    home = find_home()
    settings = load_settings(home.settings_file)
    encoder = load_encoder(settings.model.name, settings.model.backend)
    if preload:
        encoder.preload()
    from bot.core.archive import Archive

    archive = Archive(home, settings, progress_bar)
    archive.encoder = encoder
    return archive
