"""One line of log for each decision to speak or keep quiet."""

import logging

DECISION_LOGGER = "seenit.decision"
CALL_LOGGER = "seenit.assistant"  # one line for each call to the language model


def log_decision(platform: str, decision: str, reason: str, **facts: str | float | None) -> None:
    """`decision` and `reason` come from small fixed sets, since metrics count by them.

    `facts` are ids, verdicts and `seconds` taken: never a token or a message's text.
    """
    fields = {"platform": platform, "decision": decision, "reason": reason, **facts}
    logging.getLogger(DECISION_LOGGER).info("decision", extra={"fields": fields})
