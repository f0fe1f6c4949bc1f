/* One script for both SQLite and PostgreSQL. Where they share no syntax, a line says it both ways:
 * PostgreSQL nests block comments and SQLite does not, so each sees only its own half. */
#ifndef CLREPORT_EXPORT_SQL_DIALECTS_H
#define CLREPORT_EXPORT_SQL_DIALECTS_H

#define SQLITE_HALF "/* /* */ "
#define POSTGRESQL_HALF " -- */ "
#define EITHER(sqlite, postgresql) SQLITE_HALF sqlite POSTGRESQL_HALF postgresql "\n"

#endif
