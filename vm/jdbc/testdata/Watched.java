import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;

/** A JDBC driver for "watched:" and another URL, which notes misuse and tells the test of each step. */
public class Watched implements Driver {
    static final String PREFIX = "watched:";
    static final List<String> faults = new CopyOnWriteArrayList<>();
    static final AtomicInteger connections = new AtomicInteger();
    static final AtomicInteger statements = new AtomicInteger();
    static final AtomicInteger rows = new AtomicInteger();
    /** The step that fails when it next comes, and its SQLSTATE. */
    static volatile String failingStep, failure;
    /** The call of ResultSet.next, counted from 1, that is the step "row". */
    static volatile int markedRow;

    /** Hears of "execute", "executed", "row", "commit", "cancel" and "closed". */
    static native void step(String name);

    static void register() throws SQLException {
        DriverManager.registerDriver(new Watched());
    }

    /** Forgets an earlier test. */
    static void reset() {
        faults.clear();
        connections.set(0);
        statements.set(0);
        rows.set(0);
        failingStep = null;
        markedRow = 0;
    }

    /** A stored procedure for Derby. */
    public static void twoSets(ResultSet[] first, ResultSet[] second) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:default:connection");
        first[0] = connection.createStatement().executeQuery("select n from thousand order by n");
        second[0] = connection.createStatement().executeQuery("values ('a', 'b')");
    }

    /** A function for Derby, which makes a query slow without using the processor. */
    public static int nap(int n) throws InterruptedException {
        Thread.sleep(10);
        return n;
    }

    /** Watches a connection, or one of its statements or result sets. */
    record Watcher(Object target, Thread owner, AtomicInteger open) implements InvocationHandler {
        <T> T as(Class<T> type) {
            return type.cast(Proxy.newProxyInstance(Watched.class.getClassLoader(), new Class<?>[] {type}, this));
        }

        public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
            boolean isMarked = method.getName().equals("next") && rows.incrementAndGet() == markedRow;
            String name = isMarked ? "row" : method.getName();
            boolean isForAnyThread = List.of("cancel", "unwrap", "equals").contains(name);
            boolean isOfSpare = target instanceof Connection && name.equals("close");
            if (Thread.currentThread() != owner && !isForAnyThread && !isOfSpare) {
                faults.add(name + " on another thread");
            }
            if (List.of("execute", "row", "commit", "cancel").contains(name)) {
                step(name);
            }
            if (Thread.currentThread().isInterrupted()) {
                faults.add(name + " on an interrupted thread");
            }
            if (name.equals(failingStep)) {
                failingStep = null;
                throw new SQLException("as the test asked", failure);
            }
            Object result;
            try {
                result = method.invoke(target, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
            if (name.equals("execute")) {
                step("executed");
            } else if (name.equals("close") && target instanceof Connection) {
                connections.decrementAndGet();
                statements.addAndGet(-open.get());
                step("closed");
            } else if (name.equals("close") && target instanceof Statement) {
                open.decrementAndGet();
                statements.decrementAndGet();
            } else if (result instanceof Statement) {
                open.incrementAndGet();
                statements.incrementAndGet();
                return new Watcher(result, owner, open).as(method.getReturnType());
            } else if (name.equals("getResultSet") && result != null) {
                return new Watcher(result, owner, open).as(ResultSet.class);
            }
            return result;
        }
    }

    public Connection connect(String url, Properties properties) throws SQLException {
        if (!acceptsURL(url)) {
            return null;
        }
        Connection inner = DriverManager.getConnection(url.substring(PREFIX.length()), properties);
        connections.incrementAndGet();
        return new Watcher(inner, Thread.currentThread(), new AtomicInteger()).as(Connection.class);
    }

    public boolean acceptsURL(String url) { return url.startsWith(PREFIX); }
    public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) { return new DriverPropertyInfo[0]; }
    public int getMajorVersion() { return 1; }
    public int getMinorVersion() { return 0; }
    public boolean jdbcCompliant() { return false; }
    public Logger getParentLogger() { return Logger.getGlobal(); }
}
