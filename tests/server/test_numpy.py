"""numpy's numbers and arrays reach players as numbers and lists."""

from tests.authors.case import AuthorCase, game


class NumpyTests(AuthorCase):
    def serve_game(self, more):
        body = """
            cells: np.ndarray = np.zeros(2, int)
            def play(self, seat, text):
                self.cells += 1
                self.turn = self.cells[0]
                self.emit("added", total=self.cells.sum())
                if text == "end":
                    self.finish([self.cells.argmax()])
            def view(self, seat): return self.cells
            def summary(self): return self.cells.mean()
        """
        self.serve(self.put("a.py", game(body + more, "import numpy as np")))
        self.begin("demo", self.ann)

    def test_views_events_summaries_and_results(self):
        self.serve_game("")
        self.ann.do("play", "x")
        state = self.ann.last("state")
        self.assertEqual((state["data"], state["turn"]), ([1, 1], 1))
        self.assertEqual(self.ann.last("added")["total"], 2)
        self.play("end")
        record = self.ann.do("record", 1)["record"]
        self.assertEqual((record["summary"], record["result"]["winners"]), (2, [0]))

    def test_frames(self):
        self.serve_game("    tick_rate = 10\n            def frame(self): return self.cells * 2")
        self.play("x")
        self.wait(1)
        self.assertEqual(self.ann.last("frame")["data"], [2, 2])
