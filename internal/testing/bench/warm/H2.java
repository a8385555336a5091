// kind: app
// Fills, changes and queries a new H2 database in memory, through JDBC. It needs H2's jar on the class path.
import java.sql.*;

public class H2 extends Harness {
    static final String[] LOAD = {
        "CREATE TABLE customer(id INT PRIMARY KEY, name VARCHAR(40) NOT NULL UNIQUE, region CHAR(2))",
        "CREATE TABLE product(id INT PRIMARY KEY, title VARCHAR(40), price DECIMAL(9,2) CHECK (price > 0))",
        "CREATE TABLE sale(id INT PRIMARY KEY, customer INT REFERENCES customer, product INT REFERENCES product, qty INT, sold DATE)",
        "CREATE INDEX sale_by_date ON sale(sold)",
        "INSERT INTO customer SELECT x, 'customer-' || x, SUBSTRING('NOEASOWE', 1 + 2 * MOD(x, 4), 2) FROM SYSTEM_RANGE(1, 300)",
        "INSERT INTO product SELECT x, 'product-' || x, 1 + MOD(x * 7919, 5000) / 100.0 FROM SYSTEM_RANGE(1, 80)",
    };
    static final String[] WORK = {
        "DELETE FROM sale WHERE qty > 5",
        "SELECT COUNT(*) FROM sale",
        "ROLLBACK",
        "UPDATE product SET price = price * 2 WHERE MOD(id, 10) = 0",
        "UPDATE sale SET qty = qty + 1 WHERE id < 500",
        "COMMIT",
        "SELECT c.region, COUNT(*), SUM(s.qty * p.price) FROM sale s JOIN customer c ON c.id = s.customer"
                + " JOIN product p ON p.id = s.product GROUP BY c.region ORDER BY 1",
        "SELECT MONTH(sold) m, SUM(qty), RANK() OVER (ORDER BY SUM(qty) DESC) FROM sale"
                + " WHERE sold BETWEEN DATE '2024-03-01' AND DATE '2024-06-30' GROUP BY m ORDER BY m",
        "SELECT COUNT(*) FROM customer c LEFT JOIN sale s ON s.customer = c.id WHERE s.id IS NULL",
        "SELECT LISTAGG(id || '/' || qty || '/' || sold, ',') WITHIN GROUP (ORDER BY qty, id) FROM sale",
    };

    static long fold(long hash, ResultSet rows) throws SQLException {
        try (rows) {
            for (int columns = rows.getMetaData().getColumnCount(); rows.next(); ) {
                for (int i = 1; i <= columns; i++) hash = mix(hash, String.valueOf(rows.getString(i)).hashCode());
            }
        }
        return hash;
    }

    @Override long iteration() throws SQLException {
        Rng rng = new Rng(1);
        long hash = 0;
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:"); Statement statement = db.createStatement()) {
            for (String sql : LOAD) statement.execute(sql);
            db.setAutoCommit(false);
            PreparedStatement insert = db.prepareStatement("INSERT INTO sale VALUES (?, ?, ?, ?, DATEADD(DAY, ?, DATE '2024-01-01'))");
            for (int id = 0; id < 3000; id++) {
                insert.setInt(1, id);
                insert.setInt(2, 1 + rng.nextInt(290));
                insert.setInt(3, 1 + rng.nextInt(80));
                insert.setInt(4, 1 + rng.nextInt(7));
                insert.setInt(5, rng.nextInt(365));
                insert.execute();
                if (id % 50 == 49) db.commit();
            }
            for (String sql : WORK) {
                if (statement.execute(sql)) hash = fold(hash, statement.getResultSet());
            }
            for (int i = 0; i < 200; i++) {
                hash = fold(hash, statement.executeQuery("SELECT SUM(qty), MAX(sold) FROM sale WHERE customer = " + rng.nextInt(300)));
            }
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new H2().run(args); }
}
