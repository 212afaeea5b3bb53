"""What maintainers said of replayed answers."""

from datetime import UTC, datetime

from knowledge.store.database import Database


class Judgements:
    """Kept by the pair of threads, so that a judgement holds for every later replay that gives the same answer."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, question_key: str, answer_key: str, is_right: bool | None) -> None:
        """None takes a judgement back."""
        with self._database.transaction() as connection:
            pair = (question_key, answer_key)
            connection.execute("DELETE FROM judgements WHERE question_key = ? AND answer_key = ?", pair)
            if is_right is not None:
                now = datetime.now(UTC).isoformat()
                connection.execute("INSERT INTO judgements VALUES (?, ?, ?, ?)", (*pair, is_right, now))

    def all(self) -> dict[tuple[str, str], bool]:
        rows = self._database.rows("SELECT question_key, answer_key, is_right FROM judgements")
        return {(question, answer): bool(is_right) for question, answer, is_right in rows}
