"""seenit ask"""

from pathlib import Path

import click

from bot.cli.opening import open_archive
from bot.cli.pastes import PasteCommand, paste_options, read_paste, require_one_input, run_batch
from bot.cli.terminal import print_json, print_problem
from bot.core.answer_json import answer_json
from index.results import Answer, Hints
from knowledge.viewer import MAINTAINER


@click.command("ask", cls=PasteCommand)
@paste_options
@click.option("--explain", is_flag=True, help="Show why each match ranked where it did.")
def command(text: str | None, file: Path | None, batch: Path | None, as_json: bool, explain: bool) -> None:
    """Answer TEXT, a file or standard input: a pasted log, a link to one, or a question in plain words.

    The exit status is 0 whatever the verdict.

    \b
    make 2>&1 | seenit ask
    """
    require_one_input(text, file, batch)
    paste, misread = ("", False) if batch else read_paste(text, file)
    hints = Hints(misread=misread, explained=explain)
    with open_archive(preload=True) as archive:
        from bot.core.answering import Answerer

        archive.indexer.catch_up()
        answerer = Answerer(archive)

        def ask(question: str) -> Answer:
            answer = answerer.ask_as_operator(question, MAINTAINER, hints)
            # The index proved damaged, and in a terminal nobody else will build it again.
            is_mended = answer.indexing and archive.indexer.catch_up()
            return answerer.ask_as_operator(question, MAINTAINER, hints) if is_mended else answer

        if batch:
            run_batch(batch, lambda text: answer_json(ask(text), explain=explain))
        elif as_json:
            print_json(answer_json(ask(paste), explain=explain))
        else:
            from bot.cli.answer_text import print_answer

            answer = ask(paste)
            print_answer(answer, explain=explain)
            if answer.verdict != "answer" and paste.strip() and not archive.store.threads.count():
                print_problem("Only built-in notes were searched. Add threads with `seenit import` or `seenit sync`.")
