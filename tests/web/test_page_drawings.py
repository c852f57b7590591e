"""Drawings: their colours and order, their assets and their sounds."""

import wave

from playwright.sync_api import expect

from tests.authors.case import counter
from tests.server.harness import temporary_folder
from tests.waiting import until
from tests.web.tables import COINS, TableCase

NOTE_SOUNDS = """
window.sounds = [];
for (const kind of [OscillatorNode, AudioBufferSourceNode]) {
  const start = kind.prototype.start;
  kind.prototype.start = function (...args) {
    sounds.push(kind.name);
    start.apply(this, args);
  };
}
"""
COUNT_ANIMATIONS = """
window.animations = 0;
requestAnimationFrame = () => animations++;
"""
IS_PAINTED = """chip => {
  const colour = getComputedStyle(chip, "::before").backgroundColor;
  const canvas = document.querySelector(".stage canvas");
  if (!canvas) return false;
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const colourAt = (at) => `rgb(${data[at]}, ${data[at + 1]}, ${data[at + 2]})`;
  return data.some((_, at) => at % 4 === 0 && colourAt(at) === colour);
}"""
DRAWING = """
export default function (stage) {
  const picture = Object.assign(new Image(), { src: stage.asset("a #1/dot.svg") });
  const sound = new Audio(stage.asset("beep.wav"));
  const data = fetch(stage.asset("level.json")).then((answer) => answer.json());
  sound.onloadedmetadata = async () => {
    await picture.decode();
    stage.root.textContent = `${picture.width} wide, ${sound.duration} s, level ${await data}`;
  };
  return { show: (total) => total && stage.sound("beep.wav") };
}
"""
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7">
<script>document.documentElement.id = "ran"</script></svg>"""


class DrawingTests(TableCase):
    def sounds(self):
        return self.page.evaluate("sounds")

    def open_demo(self):
        assets = (folder := temporary_folder(self).resolve()) / "assets"
        (assets / "a #1").mkdir(parents=True)
        (assets / "a #1/dot.svg").write_text(SVG)
        (assets / "level.json").write_text("3")
        with wave.open(str(assets / "beep.wav"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(32000))
        (folder / "demo.js").write_text(DRAWING)
        (folder / "demo.py").write_text(counter(1, more='controls = [Control("b", "Beep", "b")]'))
        self.open_page("--game", str(folder / "demo.py"))
        self.page.add_init_script(NOTE_SOUNDS)

    def test_a_drawing_loads_and_plays_its_assets(self):
        self.open_demo()
        self.sit("demo")
        expect(self.page.get_by_text("7 wide, 2 s, level 3")).to_be_visible()
        self.button("Beep").click()
        until(lambda: "AudioBufferSourceNode" in self.sounds())

    def test_a_drawing_that_did_not_load_is_tried_again_when_the_server_is_back(self):
        self.open_page()
        self.page.goto("about:blank")
        self.page.add_init_script("reportError = () => {}")
        self.page.route("**/paint.js", lambda route: route.abort())
        self.sit("snake", "players=1")
        expect(self.page.locator(".stage canvas[role=img]")).to_have_count(0)
        self.page.unroute("**/paint.js")
        self.server.stop()
        self.server.start()
        expect(self.page.get_by_role("img", name="The board of Snake")).to_be_visible()

    def test_a_replay_that_is_left_while_it_loads_paints_nothing(self):
        self.open_page()
        record = self.finish_alone(self.guest("ann"), "snake players=1", ["left"])
        self.page.add_init_script(COUNT_ANIMATIONS)
        held = []
        self.page.route("**/duel.js", lambda route: held.append(route))
        self.visit(f"replay/{record}")
        until(lambda: self.page.title() and held)
        self.follow("History")
        self.sees("Everyone")
        held[0].continue_()
        self.page.evaluate(
            "url => import(url).then(() => new Promise(requestIdleCallback))", held[0].request.url
        )
        self.assertEqual(self.page.evaluate("animations"), 0)

    def test_an_svg_that_is_opened_by_itself_runs_no_script(self):
        self.open_demo()
        self.page.goto(f"http://localhost:{self.server.web_port}/assets/demo/a%20%231/dot.svg")
        self.assertEqual(self.page.evaluate("[document.documentElement.id, origin]"), ["", "null"])

    def test_sounds_are_asked_for_unless_the_page_is_muted(self):
        self.open_page()
        self.page.add_init_script(NOTE_SOUNDS)
        self.sit("puyo")
        self.start()
        before = len(self.sounds())
        until(lambda: self.page.keyboard.press("x") or len(self.sounds()) > before + 3)
        self.button("Mute").click()
        heard = self.sounds()
        self.page.keyboard.press("ArrowDown")
        self.page.wait_for_timeout(700)
        self.assertEqual((self.inputs()[-1], self.sounds()), ("D", heard))

    def test_each_runner_of_coins_has_the_colour_of_its_chip(self):
        self.open_page("--game", COINS)
        with self.page.expect_response("**/assets/coins/coin.svg") as coin:
            self.sit("coins", "players=8", rivals=[f"rival{seat}" for seat in range(7)])
        self.assertTrue(coin.value.ok)
        chips = self.page.locator(".seats li")
        colours = chips.evaluate_all(
            "chips => chips.map((chip) => getComputedStyle(chip, '::before').backgroundColor)"
        )
        self.assertEqual(len(set(colours)), 8)
        until(lambda: all(chip.evaluate(IS_PAINTED) for chip in chips.all()))

    def test_the_second_player_of_puyo_has_the_chip_on_the_left_like_the_field(self):
        self.open_page()
        self.sit("puyo", "players=2", rivals=["bob"])
        mine, theirs = (self.page.locator(f".seats li{one}") for one in (".mine", ":not(.mine)"))
        self.assertLess(mine.bounding_box()["x"], theirs.bounding_box()["x"])
