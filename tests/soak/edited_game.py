"""A scratch copy of tic-tac-toe, which the soak edits, and every version that it has had."""

from pathlib import Path

from gamesrv.engine.versions.loading import load_versions
from gamesrv.engine.versions.version import Version

_ORIGINAL = Path(__file__).resolve().parents[2] / "scripts/examples/tictactoe.py"


class EditedGame:
    name = "tictactoe"

    def __init__(self, folder: Path) -> None:
        self.path = folder / _ORIGINAL.name
        #: Loaded here, so that the server's stored copies are not taken on trust.
        self.versions: dict[str, Version] = {}
        self._edition = 0
        self.change_rules()

    def change_rules(self) -> None:
        """Every view names the edition, and in every other edition a line of three loses."""
        self._edition += 1
        source = _ORIGINAL.read_text()
        for old, new in {
            "    controls =": "    public_journal = True\n    controls =",
            '{"board":': f'{{"edition": {self._edition}, "board":',
            "[Grid(": f'[Text("Edition {self._edition}"), Grid(',
            "finish([seat]": f"finish([(seat + {self._edition}) % 2]",
        }.items():
            assert old in source, old
            source = source.replace(old, new)
        self._save(source)

    def add_comment(self) -> None:
        self._save(f"{self.path.read_text()}# Only a comment.\n")

    def _save(self, source: str) -> None:
        self.path.write_text(source)
        [self.newest] = load_versions(str(self.path))
        self.versions[self.newest.name] = self.newest
