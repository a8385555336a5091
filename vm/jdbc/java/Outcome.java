package moka.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;

/** What a statement has done, for a caller who does not want its rows. */
final class Outcome {
    long rowsAffected;
    /** The last generated key, or null. */
    Long key;

    /** Goes through all the results of a statement that has run. */
    Outcome(Session session, Statement statement, String sql, boolean isResultSet) throws SQLException {
        if (isResultSet) {
            long rows = drain(session, statement, sql);
            rowsAffected = Sql.changesRows(sql) ? rows : 0; // with RETURNING there is no update count
        } else {
            rowsAffected = Math.max(0, updateCount(statement)); // Derby forgets it for the keys
        }
        boolean hasStaleKey = session.isDerby && rowsAffected > 1;
        if (Sql.isInsert(sql) && rowsAffected > 0 && !hasStaleKey) {
            key = lastKey(statement);
        }
        while ((isResultSet = statement.getMoreResults()) || statement.getUpdateCount() != -1) {
            if (isResultSet) {
                drain(session, statement, sql);
            } else {
                rowsAffected += updateCount(statement);
            }
        }
    }

    /** Counts the current result's rows. A database may compute them, and take their locks, only as they are read. */
    private static long drain(Session session, Statement statement, String sql) throws SQLException {
        // Anything else may have committed changes by now, and must not be reported as cancelled.
        boolean mayStop = session.isDerby && Sql.isQuery(sql);
        ResultSet rows = statement.getResultSet();
        long count = 0;
        for (; rows.next(); count++) {
            if (mayStop) {
                session.checkCancelled();
            }
        }
        return count;
    }

    private static long updateCount(Statement statement) throws SQLException {
        try {
            return statement.getLargeUpdateCount();
        } catch (UnsupportedOperationException | SQLFeatureNotSupportedException e) {
            return statement.getUpdateCount();
        }
    }

    /** Returns null if there is none. It does not throw, since the statement has succeeded. */
    private static Long lastKey(Statement statement) {
        try (ResultSet keys = statement.getGeneratedKeys()) {
            int column = keys == null ? 0 : keyColumn(keys.getMetaData());
            Long last = null;
            while (column > 0 && keys.next()) {
                long key = keys.getLong(column);
                last = keys.wasNull() ? null : key;
            }
            return last;
        } catch (SQLException e) {
            return null;
        }
    }

    /** Drivers give either columns of the table, or the key alone in a column of no table. Zero means none. */
    private static int keyColumn(ResultSetMetaData columns) throws SQLException {
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            if (columns.isAutoIncrement(i)) {
                return i;
            }
        }
        if (columns.getColumnCount() != 1) {
            return 0;
        }
        String table = columns.getTableName(1);
        return table == null || table.isEmpty() ? 1 : 0;
    }
}
