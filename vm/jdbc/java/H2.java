package moka.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Pattern;

/** What H2 needs because it often does not know a parameter's type, as in BETWEEN, MERGE or a cast. */
final class H2 {
    private static final Pattern DATE_OR_TIME = Pattern.compile(
            "(\\bAS\\s+|::\\s*)(DATE|TIME)\\b|\\b(DATE|TIME)\\s*'|\\b(CURRENT_DATE|CURRENT_TIME|LOCALTIME)\\b",
            Pattern.CASE_INSENSITIVE);

    private final Connection connection;
    private final boolean isInUtc;

    /** H2 reads a timestamp column in the session's zone. That has to be UTC, unless the options choose one. */
    H2(Connection connection, String options) throws SQLException {
        this.connection = connection;
        this.isInUtc = !options.toUpperCase(Locale.ROOT).contains("TIME ZONE");
        if (isInUtc) {
            try (Statement statement = connection.createStatement()) {
                statement.executeUpdate("SET TIME ZONE 'UTC'");
            }
        }
    }

    static boolean describes(DatabaseMetaData database) throws SQLException {
        return "H2".equals(database.getDatabaseProductName()) && database.getDatabaseMajorVersion() >= 2;
    }

    /** H2 takes a string for a JSON string, and only bytes for JSON's text. */
    static boolean isJson(PreparedStatement statement, int index) throws SQLException {
        return "JSON".equals(statement.getParameterMetaData().getParameterTypeName(index));
    }

    /**
     * Refuses a time that H2 might make a DATE or a TIME by itself. It would do so in UTC, and not in the time's own
     * zone. VARCHAR is what it says of a type that it does not know.
     */
    void checkTime(String sql, int index, int type, OffsetDateTime time) throws SQLException {
        if (isInUtc && type == Types.VARCHAR && !time.getOffset().equals(ZoneOffset.UTC) && mayHaveDateOrTime(sql)) {
            throw new SQLDataException("H2 does not say whether argument " + index + " is a timestamp, a date or a time"
                    + " of day: pass t.UTC() for the first, or t.Format(time.DateOnly) or t.Format(time.TimeOnly)",
                    "22007");
        }
    }

    private boolean mayHaveDateOrTime(String sql) throws SQLException {
        if (DATE_OR_TIME.matcher(sql).find()) {
            return true;
        }
        String query = "SELECT TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS"
                + " WHERE UPPER(DATA_TYPE) IN ('DATE', 'TIME')";
        boolean fillsWholeRows = Sql.isInsert(sql) || Sql.isMerge(sql);
        try (Statement statement = connection.createStatement(); ResultSet columns = statement.executeQuery(query)) {
            while (columns.next()) {
                if (mentions(sql, columns.getString(1)) && (fillsWholeRows || mentions(sql, columns.getString(2)))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean mentions(String sql, String name) {
        return Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)").matcher(sql).find();
    }
}
