"""PostgreSQL as others have set it up, and as it comes and goes."""

import signal
from contextlib import ExitStack

import sqlalchemy as sa

from gamesrv.store.engine import SERVING, UnusableDatabase, open_engine, parse_url, starting
from gamesrv.store.nodes import take_over
from gamesrv.store.service import claim
from tests.cluster.services import new_database, postgresql
from tests.process.case import ProcessCase
from tests.support.launch import PATIENCE
from tests.support.services import PostgreSQL
from tests.waiting import until


class SetupTests(ProcessCase):
    def connection(self, url):
        engine = open_engine(parse_url(url))
        self.addCleanup(engine.dispose)
        return self.enterContext(engine.connect().execution_options(isolation_level="AUTOCOMMIT"))

    def assertTaken(self, url):
        with ExitStack() as exits:
            error = self.assertRaises(UnusableDatabase, claim, parse_url(url), exits)
        self.assertIn("Another server is using", str(error))

    def test_sql_ascii_holds_any_name(self):
        self.serve("--database", postgresql().new_database("SQL_ASCII"))
        self.player("象ü", "register")
        self.assertEqual(self.player("象Ü", "auth").do("who")["people"][0]["name"], "象ü")

    def test_latin1_is_refused_by_name(self):
        url = parse_url(postgresql().new_database("LATIN1"))
        self.assertIn("is in LATIN1", str(self.assertRaises(UnusableDatabase, open_engine, url)))

    def test_no_options_are_sent_since_pgbouncer_refuses_them(self):
        db = self.connection(new_database())
        self.assertEqual(db.connection.driver_connection.info.options, "")
        self.assertEqual(db.scalar(sa.text("SHOW lock_timeout")), "10s")

    def test_the_urls_own_options_hold(self):
        query = "?options=-c%20work_mem=7MB%20-c%20lock_timeout=7s&connect_timeout=7"
        db = self.connection(new_database() + query)
        names = "work_mem", "lock_timeout", "idle_in_transaction_session_timeout"
        self.assertEqual([db.scalar(sa.text(f"SHOW {one}")) for one in names], ["7MB", "7s", "4s"])
        parameters = db.connection.driver_connection.info.get_parameters()
        self.assertEqual(parameters["connect_timeout"], "7")

    def test_idle_session_timeout_ends_no_connection(self):
        db = self.connection(url := new_database())
        db.exec_driver_sql(f"ALTER DATABASE {db.engine.url.database} SET idle_session_timeout = 50")
        self.assertEqual(self.connection(url).scalar(sa.text("SHOW idle_session_timeout")), "0")

    def test_no_password_is_shown(self):
        url = new_database()
        query = "?password=hunter2&sslpassword=hunter2"
        said = [self.serve("--database", url + query).log]
        for wrong in url + query, f"{url}_not{query}", url.replace("@", ":a@hunter2@"):
            with ExitStack() as exits, self.assertRaises(UnusableDatabase) as caught:
                claim(parse_url(wrong), exits)
            said.append(str(caught.exception))
        self.assertNotIn("hunter2", str(said))

    def test_the_lock_outlasts_a_restart_of_postgresql(self):
        postgresql()
        own = self.enterContext(PostgreSQL())
        url = own.new_database()
        with ExitStack() as exits:
            claim(parse_url(url), exits)
            own.stop()
            own.start()
            db = self.connection(url)
            until(lambda: db.scalar(sa.text(f"SELECT pid FROM pg_locks WHERE objid = {SERVING}")))
            self.assertTaken(url)

    def test_a_newcomer_waits_while_postgresql_is_young(self):
        postgresql()
        url = self.enterContext(PostgreSQL()).new_database()
        with ExitStack() as exits, claim(parse_url(url), exits).connect() as db:
            age = db.scalar(sa.text("SELECT now() - pg_postmaster_start_time()"))
        self.assertGreaterEqual(age.total_seconds(), 3)

    def test_a_server_that_was_replaced_while_cut_off_stops(self):
        server = self.serve("--database", url := new_database())
        db = self.connection(url)
        server.process.send_signal(signal.SIGSTOP)
        self.addCleanup(server.process.send_signal, signal.SIGCONT)
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        until(
            lambda: not db.scalar(sa.text(f"SELECT count(pg_terminate_backend(pid)) FROM {others}"))
        )
        with ExitStack() as exits:
            with starting(claim(parse_url(url), exits)) as new:
                take_over(new)
            server.process.send_signal(signal.SIGCONT)
            server.process.wait(PATIENCE)
        self.assertIn("another server took the database", server.log)
