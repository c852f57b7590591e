"""Statements that every batch runs, which go straight to the driver.

SQLAlchemy's own work on such a statement costs several times the database's.
"""

import functools
from typing import cast

import sqlalchemy as sa
from sqlalchemy.sql.compiler import SQLCompiler


def execute_directly(db: sa.Connection, statement: sa.ClauseElement, **values: object) -> int:
    """Run a statement, and return how many rows it changed.

    The statement must be a constant, since it is cached. Values may be integers, text or bytes.
    """
    sql, order = _compiled(statement, db.dialect)
    try:
        cursor = db.connection.cursor()
        cursor.execute(sql, values if order is None else [values[name] for name in order])
    except db.dialect.loaded_dbapi.Error as error:
        raise sa.exc.DBAPIError.instance(sql, None, error, db.dialect.loaded_dbapi.Error) from error
    return cursor.rowcount


@functools.lru_cache(32)
def _compiled(statement: sa.ClauseElement, dialect: sa.Dialect) -> tuple[str, list[str] | None]:
    """A statement's SQL, and the order of its parameters if the driver takes them by position."""
    compiled = cast(SQLCompiler, statement.compile(dialect=dialect))
    return str(compiled), compiled.positiontup
