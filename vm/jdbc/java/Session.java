package moka.jdbc;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/**
 * A JDBC connection, as Go calls it. Go knows statements and cursors only by numbers, so closing the session frees
 * them all. One thread calls every method but cancel.
 */
public final class Session {
    /** Without a fetch size, PostgreSQL's driver reads all rows at once even in a transaction. */
    private static final int FETCH_SIZE = 1000;
    private static final int VALIDATION_SECONDS = 10;

    private Connection connection;
    /** Derby has no Statement.cancel, so it is told of deadlines in advance. */
    private boolean needsTimeouts;
    private Transaction transaction;
    /** A statement maps to null while it is borrowed: running it again would close the rows that are being read. */
    private final Map<Long, PreparedStatement> statements = new HashMap<>();
    private final Map<Long, Cursor> cursors = new HashMap<>();
    private final Wire out = new Wire();

    private volatile Statement running;
    private volatile boolean isCancelled;

    public void connect(String url, Map<String, String> settings) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(settings);
        connection = DriverManager.getConnection(url, properties);
        try {
            reset(false);
            needsTimeouts = "Apache Derby".equals(connection.getMetaData().getDatabaseProductName());
            Times.alignSession(connection, url + settings.keySet());
        } catch (Throwable e) {
            connection.close();
            throw e;
        }
    }

    /** Rolls back what statements such as BEGIN have left open, and checks the connection. */
    public void reset(boolean askDatabase) throws SQLException {
        rollBackAny();
        connection.setAutoCommit(true);
        if (askDatabase) {
            ping();
        }
    }

    public void ping() throws SQLException {
        if (!connection.isValid(VALIDATION_SECONDS)) {
            throw new SQLException("the connection is no longer valid", "08003");
        }
    }

    public void rollBackAny() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
    }

    public void close() throws SQLException {
        connection.close();
    }

    /** Cancels the statement that runs, and all later ones. */
    public void cancel() throws SQLException {
        isCancelled = true;
        Statement statement = running;
        if (statement != null) {
            statement.cancel();
            cancelOnServer();
        }
    }

    /**
     * PostgreSQL's Statement.cancel acts once for an execution, even if that is too early, and never on a fetch.
     * H2's forgets a statement that starts at the same moment. Each has another method that always acts.
     */
    private void cancelOnServer() throws SQLException {
        Connection inner = connection.unwrap(Connection.class);
        try {
            if (inner.getClass().getName().startsWith("org.h2.")) {
                Method getSession = inner.getClass().getMethod("getSession");
                getSession.getReturnType().getMethod("cancel").invoke(getSession.invoke(inner));
            } else {
                inner.getClass().getMethod("cancelQuery").invoke(inner);
            }
        } catch (ReflectiveOperationException e) {
            // It is another database, or the next cancellation will try again.
        }
    }

    void checkCancelled() throws SQLException {
        if (isCancelled) {
            throw new SQLException("the statement was cancelled", "57014");
        }
    }

    public void begin(int isolation, boolean readOnly) throws SQLException {
        transaction = new Transaction(connection);
        transaction.begin(isolation, readOnly);
    }

    public void commit(boolean hasFailedStatement) throws SQLException {
        transaction.commit(hasFailedStatement);
    }

    public void endTransaction() throws SQLException {
        transaction.restoreSettings();
        transaction = null;
    }

    public void prepare(long number, String sql) throws SQLException {
        statements.put(number, prepare(sql, isInsert(sql)));
    }

    public void closeStatement(long number) throws SQLException {
        Statement statement = statements.remove(number);
        if (statement != null) {
            statement.close();
        }
    }

    private PreparedStatement prepare(String sql, boolean wantsKeys) throws SQLException {
        if (wantsKeys) {
            try {
                return connection.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS);
            } catch (SQLFeatureNotSupportedException e) {
                // The statement can do without them.
            }
        }
        return connection.prepareStatement(sql);
    }

    /** Only an INSERT asks for keys: PostgreSQL's driver would fetch every row that an UPDATE changes. */
    private static boolean isInsert(String sql) {
        return sql.stripLeading().regionMatches(true, 0, "INSERT", 0, "INSERT".length());
    }

    /** Returns the prepared statement of a number if there is one and it is free, and else a new statement. */
    private Statement borrow(long number, String sql, byte[] arguments, boolean wantsKeys) throws SQLException {
        Statement statement = statements.replace(number, null);
        if (statement != null) {
            return statement;
        }
        return arguments.length == 0 && !wantsKeys ? connection.createStatement() : prepare(sql, wantsKeys);
    }

    private void giveBack(long number, Statement statement) {
        running = null;
        if (statement instanceof PreparedStatement prepared && statements.replace(number, null, prepared)) {
            return;
        }
        try {
            statement.close();
        } catch (SQLException e) {
            // It may have committed, so this must not be taken for its failure.
        }
    }

    /** Reports whether the first result is a result set. The seconds are those to the deadline, or zero. */
    private boolean run(Statement statement, String sql, byte[] arguments, int seconds) throws SQLException {
        running = statement;
        if (needsTimeouts) {
            statement.setQueryTimeout(seconds);
        }
        if (statement instanceof PreparedStatement prepared) {
            Arguments.bind(prepared, arguments);
            checkCancelled();
            return prepared.execute();
        }
        checkCancelled();
        return statement.execute(sql);
    }

    /** Returns the number of rows affected, and then the last generated key if there is one. */
    public long[] execute(long prepared, String sql, byte[] arguments, int seconds) throws SQLException {
        boolean wantsKeys = isInsert(sql);
        Statement statement = borrow(prepared, sql, arguments, wantsKeys);
        try {
            boolean isResultSet = run(statement, sql, arguments, seconds);
            long affected = isResultSet ? 0 : Math.max(0, updateCount(statement)); // Derby forgets it for the keys
            Long key = wantsKeys ? lastKey(statement) : null;
            while ((isResultSet = statement.getMoreResults()) || statement.getUpdateCount() != -1) {
                affected += isResultSet ? 0 : updateCount(statement);
            }
            checkWrite(affected);
            return key == null || affected == 0 ? new long[] {affected} : new long[] {affected, key};
        } finally {
            giveBack(prepared, statement);
        }
    }

    private void checkWrite(long rowsAffected) throws SQLException {
        if (transaction != null) {
            transaction.checkWrite(rowsAffected);
        }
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

    /** Opens a cursor, and returns its first batch. */
    public byte[] query(long number, long prepared, String sql, byte[] arguments, int seconds) throws SQLException {
        Statement statement = borrow(prepared, sql, arguments, false);
        boolean hasKeys = statements.containsKey(prepared) && isInsert(sql);
        Cursor cursor = new Cursor(statement, prepared);
        cursors.put(number, cursor);
        try {
            statement.setFetchSize(FETCH_SIZE);
            boolean isResultSet = run(statement, sql, arguments, seconds);
            checkWrite(isResultSet ? 0 : statement.getUpdateCount());
            if (hasKeys && !isResultSet) {
                cursor.read(statement.getGeneratedKeys()); // where PostgreSQL's driver puts the rows of RETURNING
            } else {
                cursor.seek(isResultSet);
            }
        } catch (Throwable e) {
            closeAfter(e, number);
            throw e;
        }
        return fetch(number);
    }

    /** Returns a cursor's next batch. The last one closes the cursor, and so does a failure. */
    public byte[] fetch(long number) throws SQLException {
        Cursor cursor = cursors.get(number);
        running = cursor.statement;
        try {
            out.clear();
            if (cursor.fetch(this, out)) {
                closeCursor(number);
            }
            return out.take();
        } catch (Throwable e) {
            closeAfter(e, number);
            throw e;
        } finally {
            running = null;
        }
    }

    private void closeAfter(Throwable failure, long cursor) {
        try {
            closeCursor(cursor);
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }

    public void closeCursor(long number) throws SQLException {
        Cursor cursor = cursors.remove(number);
        if (cursor == null) {
            return;
        }
        try {
            cursor.close();
        } finally {
            giveBack(cursor.prepared, cursor.statement);
        }
    }
}
