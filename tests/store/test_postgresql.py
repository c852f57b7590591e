from twisted.trial.unittest import SynchronousTestCase

from tests.cluster.services import new_database
from tests.store.mixins import WholeStoreMixin


class PostgresqlTests(WholeStoreMixin, SynchronousTestCase):
    def database_url(self):
        return new_database()
