"""The one source of truth: a SQLite file. Each group of tables has a module here, and is reached through `Store`."""

from pathlib import Path

from knowledge.store.assistant import ModelCalls, Suggestions
from knowledge.store.changes import Changes
from knowledge.store.chat.channels import Channels
from knowledge.store.chat.handled import Handled
from knowledge.store.chat.questions import Questions
from knowledge.store.chat.signing import sign_again
from knowledge.store.chat.solutions import Solutions
from knowledge.store.chat.underway import Underway
from knowledge.store.chat.votes import Votes
from knowledge.store.database import Database
from knowledge.store.judgements import Judgements
from knowledge.store.sources import Sources
from knowledge.store.threads import Threads


class Store:
    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self.threads = Threads(self.database)
        self.changes = Changes(self.database)
        self.sources = Sources(self.database)
        self.judgements = Judgements(self.database)
        self.channels = Channels(self.database)
        self.handled = Handled(self.database)
        self.questions = Questions(self.database)
        self.solutions = Solutions(self.database)
        self.underway = Underway(self.database)
        self.votes = Votes(self.database)
        self.model_calls = ModelCalls(self.database)
        self.suggestions = Suggestions(self.database)
        sign_again(self.database)

    @property
    def id(self) -> str:
        """Tells an index that was built from another store, or from this one before a restore."""
        self.database.require_content()
        return str(self.database.value("SELECT id FROM state"))

    def close(self) -> None:
        self.database.close()
