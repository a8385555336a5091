package moka.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;

/** A transaction, and the settings that its connection gets back afterwards. */
final class Transaction {
    private static final int UNCHANGED = -1;

    private final Connection connection;
    private int earlierIsolation = UNCHANGED;
    private boolean madeReadOnly;
    /** The transaction is read-only, and the driver takes that only for a hint, as H2's does. */
    private boolean mustDiscardWrites;

    Transaction(Connection connection) {
        this.connection = connection;
    }

    void begin(int isolation, boolean readOnly) throws SQLException {
        if (isolation != UNCHANGED) {
            if (!connection.getMetaData().supportsTransactionIsolationLevel(isolation)) {
                throw new SQLFeatureNotSupportedException("the database lacks that isolation level", "0A000");
            }
            earlierIsolation = connection.getTransactionIsolation();
            connection.setTransactionIsolation(isolation);
        }
        if (readOnly && !connection.isReadOnly()) {
            connection.setReadOnly(true);
            madeReadOnly = true;
            mustDiscardWrites = !connection.isReadOnly();
        }
        connection.setAutoCommit(false);
    }

    void checkWrite(long rowsAffected) throws SQLException {
        if (mustDiscardWrites && rowsAffected > 0) {
            throw new SQLException("the transaction is read-only", "25006");
        }
    }

    /** After a failure PostgreSQL answers a commit by rolling back, with no error. A savepoint does get one. */
    void checkAlive() throws SQLException {
        if (connection.getMetaData().supportsSavepoints()) {
            connection.setSavepoint();
        }
    }

    void commit() throws SQLException {
        if (mustDiscardWrites) {
            connection.rollback();
        } else {
            connection.commit();
        }
    }

    /** Turning auto-commit on commits, so this must follow a commit or a rollback that has succeeded. */
    void restoreSettings() throws SQLException {
        connection.setAutoCommit(true);
        if (madeReadOnly) {
            connection.setReadOnly(false);
        }
        if (earlierIsolation != UNCHANGED) {
            connection.setTransactionIsolation(earlierIsolation);
        }
    }
}
