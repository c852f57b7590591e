from twisted.trial.unittest import SynchronousTestCase

from tests.cluster.services import new_database
from tests.store.leftovers_mixin import LeftoversMixin
from tests.store.mixins import WholeStoreMixin
from tests.store.people_mixin import PeopleMixin


class PostgresqlTests(WholeStoreMixin, PeopleMixin, LeftoversMixin, SynchronousTestCase):
    is_slow = True

    def database_url(self):
        return new_database()
