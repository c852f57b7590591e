"""Statements that every batch runs, which go straight to the driver.

SQLAlchemy's own work on such a statement costs several times the database's.
"""

import functools
from typing import Any

import sqlalchemy as sa


def execute_directly(db: sa.Connection, statement: sa.ClauseElement, **values: object) -> int:
    """Gives how many rows it changed. For a constant statement, with integers, text and bytes."""
    sql, order = _compiled(statement, db.dialect)
    try:
        cursor = db.connection.cursor()
        cursor.execute(sql, values if order is None else [values[name] for name in order])
    except db.dialect.loaded_dbapi.Error as error:
        raise sa.exc.DBAPIError.instance(sql, None, error, db.dialect.loaded_dbapi.Error) from error
    return cursor.rowcount


@functools.lru_cache(32)
def _compiled(statement: sa.ClauseElement, dialect: sa.Dialect) -> tuple[str, list[str] | None]:
    compiled: Any = statement.compile(dialect=dialect)
    return str(compiled), compiled.positiontup
