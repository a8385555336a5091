package moka.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;

/** Reads the result sets of a statement that has run, in batches. */
final class Cursor {
    /** Batches grow, so that a caller who wants one row does not pay for thousands. */
    private static final int FIRST_BATCH_BYTES = 1 << 11, LARGEST_BATCH_BYTES = 1 << 16;

    final long number;
    final Statement statement;
    /** The number of the prepared statement that this has borrowed. */
    final long prepared;

    private ResultSet rows;
    private Column[] columns; // null until those of rows have been written
    private int batchBytes = FIRST_BATCH_BYTES;

    Cursor(long number, Statement statement, long prepared) {
        this.number = number;
        this.statement = statement;
        this.prepared = prepared;
    }

    /** Moves to the first result set from the current result on. */
    void seek(boolean isResultSet) throws SQLException {
        while (!isResultSet && statement.getUpdateCount() != -1) {
            isResultSet = statement.getMoreResults();
        }
        read(isResultSet ? statement.getResultSet() : null);
    }

    void read(ResultSet next) {
        rows = next;
        columns = null;
    }

    /** Writes a batch, and returns the tag that is to end it. */
    byte fetch(Session session, Wire out) throws SQLException {
        if (rows == null) {
            return Wire.END;
        }
        if (columns == null) {
            describe(out);
        }
        if (!copyRows(session, out)) {
            batchBytes = Math.min(2 * batchBytes, LARGEST_BATCH_BYTES);
            return Wire.MORE;
        }
        seek(statement.getMoreResults());
        return rows == null ? Wire.END : Wire.NEXT_SET;
    }

    private void describe(Wire out) throws SQLException {
        ResultSetMetaData description = rows.getMetaData();
        columns = new Column[description.getColumnCount()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new Column(description, i + 1, out);
        }
        out.finish(Wire.COLUMNS);
    }

    /** Reports whether the result set has ended before the batch was full. */
    private boolean copyRows(Session session, Wire out) throws SQLException {
        while (out.size() < batchBytes && session.wants(this)) {
            if (!rows.next()) {
                return true;
            }
            for (Column column : columns) {
                column.copy(rows, out);
            }
            out.finish(Wire.ROW);
        }
        return false;
    }

    void close() throws SQLException {
        if (rows != null) {
            rows.close();
        }
    }
}
