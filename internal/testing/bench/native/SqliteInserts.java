// kind: library
import java.sql.*;

/** Inserts 10,000 rows into a database in memory, through sqlite-jdbc. */
public class SqliteInserts extends Harness {
    final Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");

    SqliteInserts() throws SQLException {
        connection.createStatement().execute("create table orders(id integer primary key, customer text, total real)");
        connection.setAutoCommit(false);
    }

    @Override long iteration() throws SQLException {
        Rng rng = new Rng(1);
        long inserted = 0;
        try (PreparedStatement insert = connection.prepareStatement("insert into orders values(?, ?, ?)")) {
            for (int id = 0; id < 10_000; id++) {
                insert.setInt(1, id);
                insert.setString(2, Integer.toHexString(rng.nextInt()));
                insert.setDouble(3, rng.nextDouble());
                inserted += insert.executeUpdate();
            }
        }
        connection.rollback();
        return inserted;
    }

    public static void main(String[] args) throws Exception { new SqliteInserts().run(args); }
}
