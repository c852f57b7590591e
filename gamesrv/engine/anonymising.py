"""Takes a person's name out of a finished match."""

import re
from collections.abc import Sequence
from typing import Any

import attrs
from msgspec.json import decode, encode

from gamesrv.engine.match import Entry
from gamesrv.engine.record import Record, replay
from gamesrv.engine.versions.version import CannotUnpack, Version
from gamesrv.game import Player
from gamesrv.protocol.errors import CommandError

# A game may shorten a name to so many characters, and it is still found.
_TELLING = 4


@attrs.frozen
class Renaming:
    """Replaces the name `old` with `new` in the parts of a record."""

    old: str
    new: str
    #: Other people's names, of which the old name may be a part.
    others: Sequence[str] = ()

    def in_record(self, record: Record) -> Record:
        """Rename throughout a record, except in what players typed."""
        journal = record.journal
        if journal:
            journal = [self._in_entry(entry) for entry in journal]
        return attrs.evolve(
            record,
            players=[self._of_player(player) for player in record.players],
            result=attrs.evolve(record.result, reason=self.in_text(record.result.reason)),
            summary=self._in_data(record.summary),
            journal=journal,
        )

    def in_inputs(self, record: Record) -> Record:
        """Rename in what players typed, which is their inputs and the options.

        That is right for "vote ann", but spoils the match if someone is called "pass".
        """
        journal = record.journal
        if journal:
            journal = [self._in_input(entry) for entry in journal]
        return attrs.evolve(record, journal=journal, options=self.in_options(record.options))

    def in_options(self, options: dict[str, Any]) -> dict[str, Any]:
        """Rename in the options' values. Their keys are the game's own words."""
        return {key: self._in_data(value) for key, value in options.items()}

    def in_names(self, names: Sequence[str]) -> list[str]:
        return [self.new if name == self.old else name for name in names]

    def in_text(self, text: str) -> str:
        """Rename wherever the name is a whole word, in any case, and no part of a longer name."""
        if self.old.lower() not in text.lower():
            return text
        # Longer names come first in the pattern, so that they are matched whole and left alone.
        longer = (other for other in self.others if len(other) > len(self.old))
        names = "|".join(map(re.escape, [*sorted(longer, key=len, reverse=True), self.old]))
        return re.sub(
            rf"(?<!\w)(?:{names})(?!\w)",
            lambda found: self.new if len(found[0]) == len(self.old) else found[0],
            text,
            flags=re.IGNORECASE,
        )

    def may_be_in_words_of(self, record: Record) -> bool:
        """Whether the start of the name occurs in a record's reason or summary.

        The game wrote those, so only the game can tell the name from another word there.
        """
        words = encode([record.result.reason, record.summary]).decode()
        return self.old[:_TELLING].lower() in words.lower()

    def is_evident_in(self, text: str) -> bool:
        """Whether a text has the name as a word or, unless the name is short, inside a word."""
        for other in sorted(self.others, key=len, reverse=True):
            if other != self.old and self.old.lower() in other.lower():
                text = text.replace(other, "")
        if len(self.old) <= _TELLING:
            return self.in_text(text) != text
        return self.old.lower() in text.lower()

    def _of_player(self, player: Player) -> Player:
        return attrs.evolve(player, name=self.new) if player.name == self.old else player

    def _in_entry(self, entry: Entry) -> Entry:
        now, kind, seat, text = entry
        if kind in ("join", "refused join"):
            text = encode(self._of_player(decode(text, type=Player))).decode()
        elif kind == "end":
            text = self.in_text(text)
        return now, kind, seat, text

    def _in_input(self, entry: Entry) -> Entry:
        now, kind, seat, text = entry
        if kind in ("play", "refused"):
            text = self.in_text(text)
        return now, kind, seat, text

    def _in_data(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {self.in_text(key): self._in_data(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self._in_data(value) for value in data]
        return self.in_text(data) if isinstance(data, str) else data


def retell(version: Version, earlier: Sequence[Version], record: Record) -> Record | None:
    """Replay a renamed record, and return it with the reason and summary that its game now gives.

    The answer is None if the record does not replay. This raises CommandError if the temporary
    folder cannot be used, since a later try may succeed.
    """
    try:
        # The last step of a replay is the match as it ended.
        *_, match = replay(version.rules, record, [older.rules for older in earlier])
        if record.crash:
            return record
        anew = Record.of(match, record.players, has_summary=record.summary is not None)
    except CannotUnpack:
        raise CommandError(
            "busy",
            "The account is closed, but its name is still in some records, because the temporary "
            "folder is full or cannot be written. The server finishes the deletion once it can",
        ) from None
    except Exception:
        return None
    return attrs.evolve(record, result=anew.result, summary=anew.summary)
