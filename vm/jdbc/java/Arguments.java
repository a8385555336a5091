package moka.jdbc;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;

/** Sets a statement's parameters to values from Go. */
final class Arguments {
    private Arguments() {}

    /** The last parameter is null unless the database is H2. */
    static void bind(PreparedStatement statement, String sql, byte[] encoded, H2 h2) throws SQLException {
        statement.clearParameters();
        ByteBuffer in = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
        Map<Integer, OffsetDateTime> times = new TreeMap<>();
        for (int index = 1; in.hasRemaining(); index++) {
            switch (in.get()) {
                case Wire.NULL -> statement.setObject(index, null);
                case Wire.BOOLEAN -> statement.setBoolean(index, in.get() != 0);
                case Wire.LONG -> statement.setLong(index, in.getLong());
                case Wire.DOUBLE -> statement.setDouble(index, in.getDouble());
                case Wire.STRING -> {
                    if (h2 != null && H2.isJson(statement, index)) {
                        statement.setBytes(index, bytes(in));
                    } else {
                        statement.setString(index, string(in));
                    }
                }
                case Wire.BYTES -> statement.setBytes(index, bytes(in));
                case Wire.DECIMAL -> statement.setBigDecimal(index, decimal(string(in)));
                case Wire.TIME -> times.put(index, time(in));
                default -> throw new IllegalArgumentException("an argument has an unknown tag");
            }
        }
        if (!times.isEmpty()) {
            bindTimes(statement, sql, times, h2);
        }
    }

    /** Times come last, since a database may need the other arguments' types to infer theirs. */
    private static void bindTimes(PreparedStatement statement, String sql, Map<Integer, OffsetDateTime> times, H2 h2)
            throws SQLException {
        ParameterMetaData parameters;
        try {
            parameters = statement.getParameterMetaData();
        } catch (SQLFeatureNotSupportedException e) {
            parameters = null;
        }
        for (Map.Entry<Integer, OffsetDateTime> time : times.entrySet()) {
            int index = time.getKey();
            int type = parameters == null ? Types.OTHER : typeOf(parameters, index);
            if (h2 != null) {
                h2.checkTime(sql, index, type, time.getValue());
            }
            Times.set(statement, index, type, time.getValue());
        }
    }

    private static int typeOf(ParameterMetaData parameters, int index) {
        try {
            return Times.withZone(parameters.getParameterType(index), parameters.getParameterTypeName(index));
        } catch (SQLException e) {
            return Types.OTHER; // many drivers know only how many parameters there are
        }
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }

    private static String string(ByteBuffer in) {
        return new String(bytes(in), StandardCharsets.UTF_8);
    }

    private static BigDecimal decimal(String text) throws SQLException {
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException e) {
            throw new SQLDataException("\"" + text + "\" is not a decimal number", "22018", e);
        }
    }

    private static OffsetDateTime time(ByteBuffer in) throws SQLException {
        try {
            Instant instant = Instant.ofEpochSecond(in.getLong(), in.getInt());
            return instant.atOffset(ZoneOffset.ofTotalSeconds(in.getInt()));
        } catch (DateTimeException e) {
            throw new SQLDataException("a time or its offset is out of range: " + e.getMessage(), "22008", e);
        }
    }
}
