import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The twin of BenchmarkScan. It takes a URL, the SQL that fills a table, a query, and numbers of scans. */
public class Scan {
    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection(args[0])) {
            connection.createStatement().execute(args[1]);
            for (int i = Integer.parseInt(args[3]); i > 0; i--) {
                scan(connection, args[2]);
            }
            int scans = Integer.parseInt(args[4]);
            long sum = 0;
            long start = System.nanoTime();
            for (int i = 0; i < scans; i++) {
                sum = scan(connection, args[2]);
            }
            System.out.println((System.nanoTime() - start) / scans + " " + sum);
        }
    }

    static long scan(Connection connection, String query) throws SQLException {
        long sum = 0;
        try (Statement statement = connection.createStatement(); ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                long id = rows.getLong(1);
                String name = rows.getString(2);
                double price = rows.getDouble(3);
                sum += id + name.length() + (long) price;
            }
        }
        return sum;
    }
}
