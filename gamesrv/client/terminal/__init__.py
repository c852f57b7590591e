"""The terminal client, `gamesrv play`."""

import os

# blessed reads this on import. It would wait 10 s for a terminal that answers no questions.
os.environ.setdefault("BLESSED_QUERY_TIMEOUT_SECONDS", "1")
