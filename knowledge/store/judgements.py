"""What maintainers said of replayed answers."""

from datetime import UTC, datetime

from knowledge.store.database import Database


class Judgements:
    """Kept by the pair of threads, so that a judgement holds for every later replay that gives the same answer."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, question_key: str, answer_key: str, is_right: bool | None, fix_id: str | None = None) -> None:
        """None takes a judgement back. With no `fix_id` it holds for whichever of the thread's fixes is shown."""
        with self._database.transaction() as connection:
            pair = (question_key, answer_key)
            connection.execute("DELETE FROM judgements WHERE question_key = ? AND answer_key = ?", pair)
            if is_right is not None:
                now = datetime.now(UTC).isoformat()
                connection.execute("INSERT INTO judgements VALUES (?, ?, ?, ?, ?)", (*pair, is_right, now, fix_id))

    def all(self) -> dict[tuple[str, str], bool]:
        rows = self._database.rows("SELECT question_key, answer_key, is_right FROM judgements")
        return {(question, answer): bool(is_right) for question, answer, is_right in rows}

    def of(self, question_key: str, answer_key: str, fix_id: str | None) -> bool | None:
        """A judgement of a post, `KEY 3`, holds for any span of it, such as `KEY 3:10-200:abcd`."""
        query = """SELECT is_right FROM judgements WHERE question_key = ?1 AND answer_key = ?2
                   AND coalesce(fix_id = ?3 OR instr(?3, fix_id || ':') = 1, TRUE)"""
        is_right = self._database.value(query, (question_key, answer_key, fix_id))
        return None if is_right is None else bool(is_right)
