import pytest

from index.analysis import analyse
from index.card_table import CardTable
from knowledge.problems import SeenitError
from tests.samples import FORUM


def test_with_no_room_on_the_disk_cards_can_be_read_and_a_writer_is_told(tmp_path):
    resource = pytest.importorskip("resource")
    file = tmp_path / "cards #1?.sqlite"
    table = CardTable(file, create=True)
    table.put(7, analyse(FORUM[0]).card)
    table.commit()
    table.close()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        with pytest.raises(SeenitError, match="Free some disk space"):
            CardTable(file)
        cards = CardTable(file, only_reading=True).by_number([7])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert cards[7].title == "Link fails"
