import shutil
import subprocess
import sys
from pathlib import Path

from index.extract.analyser import Analyser, analysis_files
from knowledge.fixes.conversation.weighing import SHIPPED_WEIGHTS

ROOT = Path(__file__).parents[3]
LIST_IMPORTS = """
import sys
from index.extract.analysis import analyse
from tests.samples import FORUM
for thread in FORUM:
    analyse(thread)
for name, module in list(sys.modules.items()):
    if name.startswith(("bot.", "index.", "knowledge.")):
        print(module.__file__)
"""


def test_the_checksum_covers_all_the_code_that_analysis_imports():
    listed = subprocess.run([sys.executable, "-c", LIST_IMPORTS], cwd=ROOT, capture_output=True, text=True, check=True)
    imported = {Path(line).resolve() for line in listed.stdout.splitlines()}
    assert ROOT / "knowledge/text/secrets.py" in imported
    assert ROOT / "knowledge/errors/translations.json" in analysis_files()
    assert imported - {file.resolve() for file in analysis_files()} == set()


def test_other_weights_give_another_checksum(tmp_path):
    other = Path(shutil.copy(SHIPPED_WEIGHTS, tmp_path))
    assert Analyser(other).checksum == Analyser().checksum
    other.write_bytes(other.read_bytes() + b" ")
    assert Analyser(other).checksum != Analyser().checksum
