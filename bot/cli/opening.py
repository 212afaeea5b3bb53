"""How a command opens the home."""

from bot.archive import Archive
from bot.cli.terminal import progress_bar
from bot.home import Home
from bot.settings import load_settings


def open_archive() -> Archive:
    home = Home.from_environment()
    return Archive(home, load_settings(home.settings_file), progress_bar)
