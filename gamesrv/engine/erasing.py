"""Takes a person's name out of a finished match."""

import re
from collections.abc import Sequence
from typing import Any

import attrs
from msgspec.json import decode, encode

from gamesrv.engine.match import Entry
from gamesrv.engine.record import Record, replay
from gamesrv.engine.version import Version
from gamesrv.game import Player


@attrs.frozen
class Renaming:
    old: str
    new: str

    def in_record(self, record: Record) -> Record:
        """All but what players typed."""
        journal = record.journal and [self._in_join(entry) for entry in record.journal]
        return attrs.evolve(
            record,
            players=[self._of_player(player) for player in record.players],
            result=attrs.evolve(record.result, reason=self._in_text(record.result.reason)),
            summary=self._in_data(record.summary),
            journal=journal,
        )

    def in_inputs(self, record: Record) -> Record:
        """That is right for "vote ann", but spoils the match if someone is called "pass"."""
        journal = record.journal and [
            (now, kind, seat, self._in_text(text) if kind in ("play", "refused") else text)
            for now, kind, seat, text in record.journal
        ]
        return attrs.evolve(record, journal=journal)

    def in_names(self, names: Sequence[str]) -> list[str]:
        return [self.new if name == self.old else name for name in names]

    def _of_player(self, player: Player) -> Player:
        return attrs.evolve(player, name=self.new) if player.name == self.old else player

    def _in_join(self, entry: Entry) -> Entry:
        now, kind, seat, text = entry
        if kind not in ("join", "refused join"):
            return entry
        return now, kind, seat, encode(self._of_player(decode(text, type=Player))).decode()

    def _in_text(self, text: str) -> str:
        if self.old.lower() not in text.lower():
            return text
        # Not as a part of another word or name.
        alone = rf"(?<![\w-])(?<!\w\.){re.escape(self.old)}(?![\w-]|\.\w| \(guest\))"
        return re.sub(alone, self.new, text, flags=re.IGNORECASE)

    def _in_data(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {self._in_text(key): self._in_data(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self._in_data(value) for value in data]
        return self._in_text(data) if isinstance(data, str) else data


def plays_through(version: Version, earlier: Sequence[Version], record: Record) -> bool:
    try:
        for _ in replay(version.rules, record, [one.rules for one in earlier]):
            pass
    except Exception:
        return False
    return True
