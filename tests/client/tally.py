"""An author's game in a scratch folder, which a test edits."""

RULES = '''
import attrs

from gamesrv.game import Control, Game, Refused


@attrs.define
class Tally(Game):
    """Count in steps of {step}."""

    seats = 1
    secret = {secret}
    controls = (Control(key="a", label="Add {step}", input="{word}"),)
    total: int = 0

    def play(self, seat, text):
        if text != "{word}":
            raise Refused("Send {word}")
        self.total += {step}
        self.turn += 1
        if self.turn == 3:
            self.finish([seat], f"it came to {{self.total}}")

    def view(self, seat):
        return {{"by{step}": [self.total]}}

    @classmethod
    def moves(cls, view):
        return ["{word}"]

    @classmethod
    def draw(cls, view):
        return f"text: {{view['by{step}'][0]}}"
'''
# It fails on the view of a version with another step.
DRAWING = """
export default (stage) => ({{
  show(view) {{
    stage.root.textContent = `{look}: ${{view.by{step}[0]}}`;
  }},
}});
"""


def write_tally(folder, *, step=1, word="add", look="plain", secret=False):
    if look:
        (folder / "tally.js").write_text(DRAWING.format(look=look, step=step))
    else:
        (folder / "tally.js").unlink(missing_ok=True)
    (folder / "tally.py").write_text(RULES.format(step=step, word=word, secret=secret))
