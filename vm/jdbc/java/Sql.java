package moka.jdbc;

/** What the first word of a statement says of it. */
final class Sql {
    private Sql() {}

    /** Only an INSERT asks for keys: PostgreSQL's driver would fetch every row that an UPDATE changes. */
    static boolean isInsert(String sql) {
        return startsWith(sql, "INSERT");
    }

    static boolean changesRows(String sql) {
        return isInsert(sql) || startsWith(sql, "UPDATE") || startsWith(sql, "DELETE") || isMerge(sql);
    }

    static boolean isMerge(String sql) {
        return startsWith(sql, "MERGE");
    }

    static boolean isShutdown(String sql) {
        return startsWith(sql, "SHUTDOWN");
    }

    static boolean isQuery(String sql) {
        return startsWith(sql, "SELECT") || startsWith(sql, "VALUES");
    }

    private static boolean startsWith(String sql, String word) {
        return sql.stripLeading().regionMatches(true, 0, word, 0, word.length());
    }
}
