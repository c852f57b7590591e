"""The example word game, played to a result on a phone and by telnet."""

import re

from playwright.sync_api import expect

from tests.server.harness import temporary_folder
from tests.web.browser import TICTACTOE, BrowserCase

WORDS = TICTACTOE.with_name("words.py")


class WordsTests(BrowserCase):
    def quick_game(self):
        """Two rounds, so that each team speaks once."""
        (path := temporary_folder(self) / "words.py").write_text(
            WORDS.read_text().replace("ROUNDS = 8", "ROUNDS = 2")
        )
        return str(path)

    def until(self, client, pattern):
        """The lines that a telnet player reads, up to one that matches."""
        lines = [client.line()]
        while not re.search(pattern, lines[-1]):
            lines.append(client.line())
        return "\n".join(lines)

    def offered(self, client):
        return self.until(client, "Send one of: ").rpartition("Send one of: ")[2].split(", ")

    def secrets(self, speaker):
        text = self.until(speaker, "One word for both").rpartition("speaks for")[2]
        return re.findall(r"(\w+) \(secret\)", text)

    def miss(self, client, secrets):
        self.until(client, "Pick two words")
        for word in [word.strip(",") for word in self.offered(client) if word not in secrets][:2]:
            client.send(f"play {word}")

    def test_by_telnet(self):
        self.serve("--game", self.quick_game())
        players = []
        for name in "ann", "bob", "cy", "dee":
            players.append(self.telnet(f"guest {name}", *["run words"][len(players) :], "join 1"))
            self.until(players[-1], "Waiting for|The match begins")
        ann, bob, cy, dee = players
        dee.send("say shall we?")
        self.until(bob, r"<dee \(guest\) \(team\)> shall we\?")
        for speaker, guessers in (ann, [bob, dee]), (bob, [ann, dee]):
            secrets = self.secrets(speaker)
            speaker.send("play  Zesty")
            self.until(cy, "“Zesty”")
            for word in secrets:
                cy.send(f"play {word.upper()} ")
            for guesser in guessers:
                self.miss(guesser, secrets)
            for player in players:
                self.until(player, r"\(secret( ✔)*\)" if player is not speaker else "Red [24]")
                self.until(player, "Round 2 of 2" if speaker is ann else "That is record|won")
        self.until(self.telnet("record 1"), r"Red \(ann \(guest\), cy \(guest\)\) won")

    def test_on_a_phone(self):
        self.open_page("--game", self.quick_game())
        page = self.page
        page.set_viewport_size({"width": 360, "height": 640})
        bob = self.telnet("guest bob", "run words", "join 1")
        self.until(bob, "Waiting for")
        self.go("play/1")
        self.is_seated("waiting")
        page.get_by_role("group", name="Red").get_by_role("button", name="Sit here").click()
        self.until(bob, "goes over to Red")
        cy = self.telnet("guest cy", "join 1")
        self.until(cy, "Waiting for")
        dee = self.telnet("guest dee", "join 1")
        self.until(dee, "The match begins")
        bob.send("seat 2")
        self.button("Swap?").click()
        page.get_by_role("button", name="agree to swap").click()
        self.until(bob, r"The match begins: Red \((?!bob)")
        self.button("Close").click()

        expect(page.locator(".hearers")).to_have_text("Nobody hears what you say now")
        tiles = page.locator(".tile", has_text="secret").locator("span")
        expect(tiles).to_have_count(2)
        secrets = tiles.all_inner_texts()
        page.get_by_label("One word for both secrets").fill("<b>Zesty</b>")
        height = page.get_by_label("The board").bounding_box()["height"]
        page.keyboard.press("Enter")
        self.sees("“<b>Zesty</b>”")
        for word in secrets:
            bob.send(f"play {word}")
        for rival in cy, dee:
            self.miss(rival, secrets)
        self.sees("Red 2")
        self.assertEqual(page.get_by_label("The board").bounding_box()["height"], height)
        expect(page.locator(".hearers")).to_have_text("Everyone hears what you say")

        self.until(cy, "Round 2 of 2")
        secrets = self.secrets(cy)
        cy.send("play Quirky")
        self.sees("Pick two words")
        expect(page.locator(".hearers")).to_contain_text("Only your team hears")
        bob.send("say any idea?")
        expect(page.get_by_role("log")).to_contain_text("bob (guest) (team) any idea?")
        for word in secrets:
            page.locator(".tile", has_text=word).click()
            bob.send(f"play {word}")
        self.until(dee, "Round 2 of 2")
        self.miss(dee, secrets)
        self.sees("Red 4")
        self.sees("You win!")
        self.sees("4 to 0 on points")
        self.button("Teams").click()
        expect(page.get_by_role("group", name="Blue").get_by_role("button")).to_have_count(2)
