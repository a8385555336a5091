package moka.jdbc;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/**
 * A JDBC connection, as Go calls it. Go knows statements and cursors only by numbers, so closing the session frees
 * them all. One thread calls every method but cancel and stopFetching.
 */
public final class Session {
    /** Without a fetch size, PostgreSQL's driver reads all rows at once even in a transaction. */
    private static final int FETCH_SIZE = 1000;
    private static final int VALIDATION_SECONDS = 10;

    private Connection connection;
    boolean isDerby;
    private boolean isPostgres;
    /** Null for another database. */
    private H2 h2;
    private Transaction transaction;
    /** A statement maps to null while it is borrowed: running it again would close the rows that are being read. */
    private final Map<Long, PreparedStatement> statements = new HashMap<>();
    private final Map<Long, Cursor> cursors = new HashMap<>();
    private Wire out;

    private volatile Statement running;
    private volatile boolean isCancelled;
    private volatile long unwantedCursor;

    public void connect(String url, Map<String, String> settings, OutputStream batches) throws SQLException {
        out = new Wire(batches);
        Properties properties = new Properties();
        properties.putAll(settings);
        connection = DriverManager.getConnection(url, properties);
        try {
            reset(false);
            String product = connection.getMetaData().getDatabaseProductName();
            isDerby = "Apache Derby".equals(product);
            isPostgres = "PostgreSQL".equals(product);
            h2 = H2.describes(connection.getMetaData()) ? new H2(connection, url + settings.keySet()) : null;
        } catch (Throwable e) {
            connection.close();
            throw e;
        }
    }

    /** Rolls back what statements such as BEGIN have left open, and checks the connection. */
    public void reset(boolean askDatabase) throws SQLException {
        if (isPostgres) {
            // Its driver stays in auto-commit mode after a BEGIN. With no transaction open, this sends nothing.
            connection.setAutoCommit(false);
        }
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

    public void checkTransaction() throws SQLException {
        transaction.checkAlive();
    }

    public void commit() throws SQLException {
        transaction.commit();
    }

    public void endTransaction() throws SQLException {
        transaction.restoreSettings();
        transaction = null;
    }

    public void prepare(long number, String sql) throws SQLException {
        statements.put(number, prepare(sql, Sql.isInsert(sql)));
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
        if (isDerby) { // which has no Statement.cancel
            statement.setQueryTimeout(seconds);
        }
        if (statement instanceof PreparedStatement prepared) {
            Arguments.bind(prepared, sql, arguments, h2);
            checkCancelled();
            return prepared.execute();
        }
        checkCancelled();
        return statement.execute(sql);
    }

    /** Returns the number of rows affected, and then the last generated key if there is one. */
    public long[] execute(long prepared, String sql, byte[] arguments, int seconds) throws SQLException {
        Statement statement = borrow(prepared, sql, arguments, Sql.isInsert(sql));
        try {
            boolean isResultSet = run(statement, sql, arguments, seconds);
            if (Sql.isShutdown(sql)) { // which leaves no database to ask
                return new long[] {0};
            }
            Outcome outcome = new Outcome(this, statement, sql, isResultSet);
            checkWrite(outcome.rowsAffected);
            return outcome.key == null
                    ? new long[] {outcome.rowsAffected}
                    : new long[] {outcome.rowsAffected, outcome.key};
        } finally {
            giveBack(prepared, statement);
        }
    }

    private void checkWrite(long rowsAffected) throws SQLException {
        if (transaction != null) {
            transaction.checkWrite(rowsAffected);
        }
    }

    /** Opens a cursor, and sends its first batch. */
    public void query(long number, long prepared, String sql, byte[] arguments, int seconds)
            throws SQLException, IOException {
        boolean hasKeys = statements.containsKey(prepared) && Sql.isInsert(sql);
        Statement statement = borrow(prepared, sql, arguments, hasKeys);
        Cursor cursor = new Cursor(number, statement, prepared);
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
        fetch(number);
    }

    /** Sends a cursor's next batch, or the rows before a failure. The last one closes it, and so does a failure. */
    public void fetch(long number) throws SQLException, IOException {
        Cursor cursor = cursors.get(number);
        running = cursor.statement;
        try {
            byte end = cursor.fetch(this, out);
            if (end == Wire.END) {
                closeCursor(number);
            }
            out.finish(end);
        } catch (Throwable e) {
            closeAfter(e, number);
            throw e;
        } finally {
            running = null;
            out.send();
        }
    }

    /** Ends a cursor's batches at the next row. */
    public void stopFetching(long number) {
        unwantedCursor = number;
    }

    boolean wants(Cursor cursor) throws SQLException {
        checkCancelled();
        return cursor.number != unwantedCursor;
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
