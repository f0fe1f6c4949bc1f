"""All that a database holds, by the columns that it had at one time."""

from .databases import PostgreSQL, SQLite

Columns = dict[str, list[str]]


def columns_of(database: SQLite | PostgreSQL) -> Columns:
    """Of every table and view, in their order."""
    if isinstance(database, SQLite):
        query = """SELECT m.name AS owner, c.name FROM sqlite_master m, pragma_table_info(m.name) c
            WHERE m.type IN ('table', 'view') ORDER BY m.name, c.cid"""
    else:
        query = """SELECT table_name, column_name FROM information_schema.columns
            WHERE table_schema = 'public' ORDER BY table_name, ordinal_position"""
    columns: Columns = {}
    for relation, column in database.query(query):
        columns.setdefault(relation, []).append(column)
    return columns


def rows_of(database: SQLite | PostgreSQL, columns: Columns) -> dict[str, list[str]]:
    return {
        relation: sorted(map(str, database.query(f"SELECT {', '.join(names)} FROM {relation}")))
        for relation, names in columns.items()
    }
