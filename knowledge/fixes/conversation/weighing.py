"""The fitted model: how likely each post is to be the fix, and the thread to hold one."""

from collections.abc import Iterator
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from knowledge.fixes.conversation.features import Table, feature_table
from knowledge.fixes.conversation.reading import Conversation
from knowledge.fixes.conversation.trees import Forest, StoredForest
from knowledge.fixes.conversation.wording import Wording

Values = NDArray[np.float64]
# A word has one weight in a helper's post, one in the asker's, and one in the asker's reaction to the post.
Role = Literal["helper", "asker", "reaction"]

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.json")
# Set by hand, since few of the labelled threads have votes. Votes choose between posts, and leave `solved` alone.
VOTE_WEIGHT = 0.7


class ConversationWeights(msgspec.Struct, frozen=True, kw_only=True):
    """What benchmarks/fit_fixes.py writes to weights.json."""

    fitted_on: dict[str, int] = {}  # how many labelled threads, by community and kind of label
    features: list[str]
    linear: list[float]  # by feature, then the bias
    words: dict[Role, dict[str, float]]
    forest: StoredForest
    solved: list[float]  # logistic weights for `solved_inputs`
    holds: list[float]  # logistic weights for `holds_inputs`


class ConversationModel:
    """Each post gets a strength. The posts and "no fix", whose strength is 0, share one probability by softmax."""

    def __init__(self, weights: ConversationWeights) -> None:
        self._words, self._forest = weights.words, Forest(weights.forest)
        self._linear, self._solved, self._holds = map(np.array, (weights.linear, weights.solved, weights.holds))

    def weigh(self, conversation: Conversation) -> tuple[float, list[float]]:
        """The probability that the thread holds a fix, and that each of its posts does. Several posts may."""
        strengths = self.strengths(conversation, feature_table(conversation))
        solved = float(sigmoid(solved_inputs(strengths) @ self._solved))
        chances = sigmoid(holds_inputs(_with_votes(strengths, conversation)) @ self._holds)
        # Scaled and not clipped, which would make the best posts equal.
        return solved, np.minimum(chances * min(solved / max(chances.max(), 1e-9), 1.0), solved).tolist()

    def strengths(self, conversation: Conversation, table: Table) -> Values:
        strengths: Values = self._forest.predict(table) + table @ self._linear[:-1] + self._linear[-1]
        for position, role, wording, share in word_sources(conversation):
            strengths[position] += share * sum(map(self._words[role].get, wording.counts, repeat(0.0)))
        return strengths


def load_fix_model(path: Path) -> ConversationModel:
    return ConversationModel(msgspec.json.decode(path.read_bytes(), type=ConversationWeights))


@cache
def shipped_fix_model() -> ConversationModel:
    return load_fix_model(SHIPPED_WEIGHTS)


def word_sources(conversation: Conversation) -> Iterator[tuple[int, Role, Wording, float]]:
    """Whose words count for which post, in what role, and how much each: less in a long post."""
    wordings = conversation.wordings
    shares = [(len(wording.counts) + 5) ** -0.5 for wording in wordings]
    for position in range(1, len(wordings)):
        yield position, "asker" if conversation.by_asker[position] else "helper", wordings[position], shares[position]
        for reaction in conversation.reactions[position][:1]:
            yield position, "reaction", wordings[reaction], shares[reaction]


def solved_inputs(strengths: Values) -> Values:
    return np.array([np.logaddexp.reduce(strengths), strengths.max(), 1.0])


def holds_inputs(strengths: Values) -> Values:
    inputs = np.ones((len(strengths), 4))
    inputs[:, 0] = strengths
    inputs[:, 1] = strengths - np.logaddexp.reduce(strengths, initial=0.0)
    inputs[:, 2] = np.exp(inputs[:, 1])
    return inputs


def sigmoid(values: Values) -> Values:
    return 0.5 + 0.5 * np.tanh(values / 2)


def _with_votes(strengths: Values, conversation: Conversation) -> Values:
    votes = [0, *(post.score for post in conversation.posts[1:])]  # a question's votes say nothing of a fix
    if not any(votes):
        return strengths
    voted: Values = strengths + VOTE_WEIGHT * np.sign(votes) * np.log1p(np.abs(votes))
    voted += np.logaddexp.reduce(strengths) - np.logaddexp.reduce(voted)
    return voted
