"""What every part of the chat policy works with."""

from bot.chat.clock import Clock
from bot.chat.questions.workload import Workload
from bot.chat.rules import Rules
from bot.core.answering import Answerer


class Context:
    def __init__(self, answerer: Answerer, clock: Clock) -> None:
        self.answerer, self.archive, self.store = answerer, answerer.archive, answerer.archive.store
        self.rules, self.clock = Rules(answerer.archive.settings), clock
        self.workload = Workload(lambda: self.rules.chat.queue_size)
