"""An author's folder of games, served on a Clock."""

import tempfile
import textwrap

from gamesrv.engine.versions.loading import by_name, load_versions
from tests.server.harness import ServerCase, temporary_folder

HEAD = "import attrs\nfrom gamesrv.game import Control, Game, Options, Refused\n"


def game(body, top="", name="Demo", seats=1):
    members = textwrap.indent(textwrap.dedent(body), "    ")
    top = textwrap.dedent(top)
    return f"{HEAD}{top}\n@attrs.define\nclass {name}(Game):\n    seats = {seats}\n{members}\n"


def counter(step, top="", more="", **how):
    body = f"""
        total: int = 0
        def play(self, seat, text):
            self.total += {step}
            if text == "end":
                self.finish([0], "done")
        def view(self, seat):
            return self.total
    """
    return game(textwrap.dedent(body) + more, top, **how)


class AuthorCase(ServerCase):
    def setUp(self):
        super().setUp()
        self.folder = temporary_folder(self).resolve()
        self.patch(tempfile, "tempdir", str(temporary_folder(self)))
        for name in "ann", "bob":
            self.account(name)

    def put(self, path, text):
        (file := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return str(file)

    def serve(self, *sources, **limits):
        """A new server, as after SIGKILL, with these games as their files are now."""
        self.loaded = {source: load_versions(source) for source in sources}
        self.restart(games=by_name(self.loaded.items()), **limits)
        self.ann, self.bob = self.again("ann"), self.again("bob")

    def play(self, *inputs, player=None):
        """Gives the view afterwards."""
        player = player or self.ann
        for text in inputs:
            player.do("play", text)
        player.do("look")
        return player.last("state")["data"]

    def last_scene(self, record):
        return self.ann.do("replay", record, 9999)["text"]
