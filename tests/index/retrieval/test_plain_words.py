import pytest
from msgspec.structs import replace

from knowledge.sources.pages.reading import read_page, threads_of
from tests.samples import make_thread

DOCS = "https://docs.example.org"
FILLER = "".join(
    f"Setting number {number} of the scheduler is tuned for you and needs no care.\n\n" for number in range(25)
)
PAGES = {
    "install": "# Install from source\n## Requirements\nYou need CMake 3.18 and LLVM 15 or later.\n"
    "## Build\nRun `cmake .. && make` in the build folder.\n## Python package\nRun `pip install -e python`.",
    "tuning": f"# Tuning\n## Options\n{FILLER}To keep the tuning results for a later run, name a log file:\n\n"
    f"```\ntune --log results.json\n```\n\n{FILLER}## Boards\nEach device registers with the tracker under a key.",
    "contribute/docs": "# Documentation\n## Build from source\nRun `make html` to build from source.",
}
HOW_TO = make_thread(
    900,
    "How do I enable CUDA support?",
    "I would like to run my models on the GPU. What do I have to do?",
    "Set `USE_CUDA ON` in config.cmake and build again.",
    accepted=2,
)


@pytest.fixture
def docs(forum):
    pages = (read_page(text, "markdown", name, f"{DOCS}/{name}") for name, text in PAGES.items())
    return forum(*(thread for page in pages for _, thread in threads_of(page)))


def test_a_section_is_found_by_its_text_and_the_headings_above_it(docs):
    assert docs.ask("which LLVM version do I need?").fixes[0].url == f"{DOCS}/install#requirements"
    assert docs.ask("how do I build from source").matches[0].url.startswith(f"{DOCS}/install#")


def test_of_a_long_section_the_part_that_answers_is_quoted_with_its_command(docs):
    fix = docs.ask("how can I save tuning results for later?").fixes[0]
    assert "name a log file:\n\n```\ntune --log results.json\n```" in fix.text
    assert fix.shortened
    assert [again.text for again in docs.fixes([fix.id])] == [fix.text]


def test_a_thread_that_links_a_section_leads_to_it(docs, forum):
    asked = "My Raspberry Pi is never picked for measurements"

    def chance():
        return sum(match.same_problem for match in docs.ask(asked).matches if match.url == f"{DOCS}/tuning#boards")

    before = chance()
    forum(make_thread(901, asked, asked, "See https://example.org/en/v2/tuning.html#boards"))
    assert chance() > 2 * before


def test_a_private_section_is_not_shown(docs, forum):
    [(_, section)] = threads_of(read_page("# Release keys\nThey are in the vault.", "markdown", "keys", f"{DOCS}/keys"))
    answer = forum(replace(section, audience="slack:C1")).ask("where are the release keys?")
    assert "keys" not in repr([answer.fixes, answer.matches])


@pytest.mark.parametrize("talk", ["hi all", "thanks, that helps!", "good morning everyone", "anyone up for lunch?"])
def test_talk_gets_nothing(docs, talk):
    assert docs.ask(talk).verdict == "none"


@pytest.mark.parametrize("asked", [HOW_TO.title, "how can I turn on CUDA support", "how to enable cuda?"])
def test_a_marked_how_to_answers_its_question_however_it_is_put(forum, asked):
    answer = forum(HOW_TO).ask(asked)
    assert (answer.verdict, answer.fixes[0].key) == ("answer", HOW_TO.key)


@pytest.mark.parametrize("asked", ["How do I disable CUDA support?", "How do I enable Vulkan support?", "cuda is slow"])
def test_it_is_no_answer_to_another_question(forum, asked):
    assert forum(HOW_TO).ask(asked).verdict != "answer"


def test_plain_words_find_a_built_in_note(answerer):
    assert "relay" in answerer.ask("what happened to relay?").fixes[0].title.lower()
