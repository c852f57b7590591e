"""The picture that the page draws from a game's looks."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.waiting import until
from tests.web.tables import TableCase

DRAWN = Path(__file__).with_name("drawn")
BLACK, RED, YELLOW = [0, 0, 0], [255, 0, 0], [255, 255, 0]
WHITE = [255, 255, 255]
BLUE, LIME, MAGENTA = [0, 0, 255], [0, 255, 0], [255, 0, 255]
# The colour at an offset from the lamp. Its game's sight of 300 must span the longer side.
COLOUR_AT = """([x, y]) => {
  const canvas = document.querySelector(".picture canvas");
  if (!canvas) return null;
  const scale = Math.max(canvas.width, canvas.height) / 600;
  const at = [canvas.width / 2 + x * scale, canvas.height / 2 + y * scale];
  return [...canvas.getContext("2d").getImageData(...at, 1, 1).data].slice(0, 3);
}"""
NOTE_TONES = """
window.tones = [];
const set = AudioParam.prototype.setValueAtTime;
AudioParam.prototype.setValueAtTime = function (value, time) {
  if (value === 500 || value === 900) tones.push({ pitch: value });
  else if (value < 1 && tones.length) tones.at(-1).gain ??= value;
  return set.call(this, value, time);
};
"""
NOTE_LONGEST_LABEL = """
window.longestLabel = "";
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
  if (text.length > longestLabel.length) longestLabel = text;
  fillText.call(this, text, ...place);
};
"""
FRAMES = """async (count) => { while (count--) await new Promise(requestAnimationFrame); }"""
OWN_DRAWING = """
export const fillsWindow = true;
export default function (stage) {
  stage.canvas(100, 100, (pen, now, size) => {
    window.own = { size, kinds: Object.values(stage.smoothView(now)?.things ?? {}).length };
    if (window.breaks) throw "The drawing breaks";
  });
  return { show() {} };
}
"""


class LampCase(TableCase):
    def shows(self, colour, x, y, page=None):
        until(lambda: (page or self.page).evaluate(COLOUR_AT, [x, y]) == colour)

    def pitches(self):
        self.page.evaluate(FRAMES, 5)
        return [tone["pitch"] for tone in self.page.evaluate("tones")]


class LampTests(LampCase):
    def setUp(self):
        self.open_page("--game", str(DRAWN / "lamps.py"))
        self.page.context.add_init_script(NOTE_TONES)
        self.sit("lamps")

    def test_the_preview_has_layers_images_and_what_lies_across_the_edge(self):
        self.shows(RED, 0, 0)
        self.shows(BLUE, 25, 25)
        self.shows(LIME, -110, 0)
        self.shows(BLACK, 100, 0)

    def test_a_watcher_gets_the_picture_without_the_private_part_or_the_buttons(self):
        self.start()
        watcher = self.another_page("watch/1")
        self.shows(RED, 0, 0, watcher)
        self.shows(BLACK, 0, -40, watcher)
        expect(self.button("Pop", page=watcher)).to_have_count(0)
        self.page.bring_to_front()
        self.shows(MAGENTA, 0, -40)

    def test_sounds_are_for_what_is_new_and_quieter_from_afar_and_few(self):
        self.start()
        self.assertEqual(self.pitches(), [])
        self.page.keyboard.press("l")
        self.shows(YELLOW, 0, 0)
        self.button("Pop").click()
        until(lambda: self.pitches() == [500, 900])
        near, far = self.page.evaluate("tones")
        self.assertLess(far["gain"], near["gain"])
        self.button("Pops").click()
        until(lambda: len(self.pitches()) > 2)
        self.assertLessEqual(len(self.pitches()), 10)

    def test_the_clock_counts_the_shown_timer_down_and_follows_a_new_one(self):
        self.start()
        clock = self.page.locator(".picture-overlay").get_by_role("timer")
        expect(clock).to_contain_text("0:5")
        self.button("Longer").click()
        expect(clock).to_contain_text("9:5")

    def test_a_replay_has_the_picture_and_a_jump_in_it_sets_nothing_off(self):
        self.start()
        self.page.keyboard.press("l")
        self.shows(YELLOW, 0, 0)
        self.button("Pop").click()
        until(lambda: self.pitches() == [500, 900])
        self.button("End").click()
        self.follow("Replay")
        slider = self.page.get_by_role("slider")
        slider.fill("0")
        self.shows(RED, 0, 0)
        expect(self.page.get_by_role("timer")).to_have_text("1:00")
        self.page.evaluate("tones.length = 0")
        slider.fill(slider.get_attribute("max"))
        self.shows(YELLOW, 0, 0)
        self.assertEqual(self.pitches(), [])
        self.button("Play").click()
        until(lambda: self.pitches() == [500, 900])


class OddValueTests(LampCase):
    def test_no_value_in_a_field_stops_the_picture_or_leads_out_of_the_assets(self):
        self.open_page("--game", str(DRAWN / "oddities.py"))
        self.page.context.add_init_script(NOTE_LONGEST_LABEL)
        images = []
        self.page.on("request", lambda one: one.resource_type == "image" and images.append(one.url))
        self.sit("oddities")
        self.start()
        self.page.keyboard.press("l")
        self.shows(YELLOW, -100, 0)
        self.shows(RED, 0, 0)
        self.shows(WHITE, 100, 0)
        self.assertEqual(self.page.evaluate("longestLabel"), ("{x}" * 100)[:200])
        self.assertEqual([url for url in images if "/api/" in url], [])


class CartTests(TableCase):
    def test_the_stick_has_the_games_name_and_the_mouse_moves_only_a_steered_thing(self):
        self.open_page("--game", str(DRAWN / "carts.py"))
        self.sit("carts")
        self.start()
        state = "import('/static/player.js').then(({ client }) => client.state)"
        legend = self.page.locator(".hint .legend")
        self.page.mouse.move(200, 300)
        self.page.mouse.down()
        tick = self.page.evaluate(state)["tick"]
        until(lambda: self.page.evaluate(state)["tick"] > tick + 4)
        self.assertFalse(self.page.evaluate(state)["view"]["data"]["was_pushed"])
        expect(legend).to_have_text("WASDDrive on")
        self.page.keyboard.press("t")
        until(lambda: self.page.evaluate(state)["view"]["data"]["was_pushed"])
        expect(legend).to_contain_text("Go there")


class OwnDrawingTests(LampCase):
    def test_an_own_drawing_wins_and_the_picture_takes_over_if_it_fails(self):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        shutil.copy(DRAWN / "lamps.py", folder)
        shutil.copytree(DRAWN / "assets", folder / "assets")
        (folder / "lamps.js").write_text(OWN_DRAWING)
        self.open_page("--game", str(folder / "lamps.py"))
        self.page.set_viewport_size({"width": 1000, "height": 500})
        self.sit("lamps")
        expected = {"size": {"width": 200, "height": 100}, "kinds": 5}
        until(lambda: self.page.evaluate("window.own") == expected)
        expect(self.page.locator(".picture")).to_have_count(0)
        self.page.evaluate("window.reportError = () => {}; window.breaks = true")
        self.shows(RED, 0, 0)


class TankTests(TableCase):
    def setUp(self):
        self.open_page("--game", str(DRAWN / "tanks.py"))

    def test_the_lobby_has_a_cover(self):
        expect(self.page.get_by_role("region", name="Tanks").locator("canvas")).to_be_visible()

    def test_the_overlay_is_filled_in_as_text_and_its_button_plays(self):
        self.sit("tanks")
        self.start()
        self.sees("Health 100")
        self.button("Shoot").click()
        self.button("Shoot").click()
        expect(self.page.get_by_text("hit <b>rival</b>")).to_have_count(2)
        self.assertEqual(self.inputs().count("shoot"), 2)

    def test_a_replay_is_drawn_between_its_scenes(self):
        self.sit("tanks")
        self.start()
        expect(self.page.locator(".sheet-clock")).to_have_text("1:28")
        self.button("End").click()
        self.page.evaluate("""() => {
          window.turns = new Set();
          const { setTransform } = CanvasRenderingContext2D.prototype;
          CanvasRenderingContext2D.prototype.setTransform = function (...matrix) {
            if (location.hash.includes("replay")) turns.add(Math.atan2(matrix[1], matrix[0]));
            setTransform.apply(this, matrix);
          };
        }""")
        self.follow("Replay")
        # In scenes the rival's gun is only at whole tenths of a radian.
        is_between = "[...turns].some((turn) => turn > 0 && Math.abs(turn * 10 % 1 - 0.5) < 0.3)"
        until(lambda: self.page.evaluate(is_between))

    def test_a_clock_shows_a_named_value_as_it_is(self):
        shown = self.page.evaluate("""async () => {
          const { pictureOverlay } = await import("/static/picture_overlay.js");
          const host = { isSeated: () => true, isRunning: () => true };
          const top = [{ kind: "clock", seconds: "{left}" }];
          const overlay = pictureOverlay({ top }, host, new AbortController().signal);
          document.body.append(overlay.element);
          overlay.show({ data: { left: 60.01 }, things: {} });
          await new Promise((resolve) => setTimeout(resolve, 250));
          return overlay.element.textContent;
        }""")
        self.assertEqual(shown, "1:01")

    def test_a_part_may_be_only_on_the_followed_thing_or_only_on_others(self):
        places = self.page.evaluate("""async () => {
          const { Effects } = await import("/static/picture_effects.js");
          const { partsByKind } = await import("/static/picture_looks.js");
          const things = { 1: { _kind: "Ship", x: 10 }, 2: { _kind: "Ship", x: 20 } };
          return ["{you}", "not {you}"].map((when) => {
            const effects = new Effects(partsByKind({ Ship: [{ kind: "box", when, opacity: 1 }] }));
            return effects.partsAt({ things, followed: "2" }, things, 0).map(({ x }) => x);
          });
        }""")
        self.assertEqual(places, [[20], [10]])

    def test_a_rim_glows_in_its_colour_and_only_light_letters_have_a_shadow(self):
        glow, texts = self.page.evaluate("""async () => {
          const { SHAPES } = await import("/static/picture_shapes.js");
          const pen = new OffscreenCanvas(40, 40).getContext("2d");
          const rimmed = { radius: 10, fill: "black", stroke: "red", stroke_width: 2, glow: 20 };
          SHAPES.circle.paint(pen, rimmed);
          const glow = [...pen.getImageData(14, 0, 1, 1).data].slice(0, 3);
          const texts = [];
          pen.fillText = (text) => texts.push(text);
          for (const fill of ["navy", "gold"]) {
            SHAPES.label.paint(pen, { text: fill, size: 14, fill }, { scale: 1 });
          }
          return [glow, texts];
        }""")
        self.assertEqual(glow, RED)
        self.assertEqual(texts, ["navy", "gold", "gold"])

    def test_the_camera_frames_each_kind_of_space(self):
        def framing(space, followed, reach, covered=0):
            return self.page.evaluate(
                """async ([space, followed, reach, covered]) => {
                  const { framing } = await import("/static/picture_camera.js");
                  const { x, y, scale } = framing(space, followed, reach, 1616, 404, covered);
                  return [x, y, scale];
                }""",
                [space, followed, reach, covered],
            )

        big = {"width": 8000, "height": 1000, "wraps": False}
        you = {"x": 3000, "y": 500}
        self.assertEqual(framing(big, None, 404), [4000, 500, 0.2])
        self.assertEqual(framing(big, you, None), [4000, 500, 0.2])
        self.assertEqual(framing(big, you, 404), [3000, 500, 1])
        self.assertEqual(framing(big | {"sight": 404}, you, 4000), [3000, 500, 2])
        self.assertEqual(
            framing({"width": 800, "height": 100}, {"x": 5, "y": 5}, 404), [400, 50, 2]
        )
        self.assertEqual(framing(big, None, None, 50), [4000, 500, 0.2])
        self.assertEqual(framing({"width": 300, "height": 300}, None, None, 88), [150, 106, 1])
        self.assertAlmostEqual(framing(big, {"x": 0, "y": 500}, 404)[0], 0.2 * 1616)
        self.assertEqual(framing(big | {"wraps": True}, {"x": 0, "y": 500}, 404)[0], 0)
