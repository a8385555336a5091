package moka.jdbc;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;

/** One column of a result set: its description, and how its values are read. */
final class Column {
    private final int index;
    private final int type;
    private final byte tag;
    private boolean hasLegacyTimes;

    /** Writes the description that columnsOf in columns.go reads. */
    Column(ResultSetMetaData columns, int index, Wire out) throws SQLException {
        String typeName = columns.getColumnTypeName(index);
        int precision = columns.getPrecision(index);
        this.index = index;
        this.type = Times.withZone(columns.getColumnType(index), typeName);
        this.tag = tagOf(type, typeName, precision);

        out.putString(columns.getColumnLabel(index));
        out.putString(typeName);
        out.putLong(tag);
        out.putLong(precision);
        out.putLong(columns.getScale(index));
        out.putLong(columns.isNullable(index));
    }

    private static byte tagOf(int type, String name, int precision) {
        return switch (type) {
            case Types.BOOLEAN -> Wire.BOOLEAN;
            case Types.BIT -> precision == 0 || precision == 1 ? Wire.BOOLEAN : Wire.STRING;
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Wire.LONG;
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> "money".equals(name) ? Wire.STRING : Wire.DOUBLE;
            case Types.NUMERIC, Types.DECIMAL -> Wire.DECIMAL;
            case Types.BINARY -> "UUID".equals(name) ? Wire.STRING : Wire.BYTES;
            case Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Wire.BYTES;
            case Types.DATE, Types.TIME, Types.TIMESTAMP -> Wire.TIME;
            case Types.TIME_WITH_TIMEZONE, Types.TIMESTAMP_WITH_TIMEZONE -> Wire.TIME;
            default -> Wire.STRING;
        };
    }

    /** Writes the column's value in the current row. */
    void copy(ResultSet rows, Wire out) throws SQLException {
        switch (tag) {
            case Wire.BOOLEAN -> {
                boolean value = rows.getBoolean(index);
                if (value || !copiedNull(rows, out)) {
                    out.putBoolean(value);
                }
            }
            case Wire.LONG -> {
                long value = rows.getLong(index);
                if (value != 0 || !copiedNull(rows, out)) {
                    out.putLong(value);
                }
            }
            case Wire.DOUBLE -> {
                double value = type == Types.REAL ? rows.getFloat(index) : rows.getDouble(index);
                if (value != 0 || !copiedNull(rows, out)) {
                    out.putDouble(value);
                }
            }
            case Wire.DECIMAL -> out.putString(decimal(rows));
            case Wire.BYTES -> out.putBytes(rows.getBytes(index));
            case Wire.TIME -> out.putTime(time(rows));
            default -> out.putString(rows.getString(index));
        }
    }

    private static boolean copiedNull(ResultSet rows, Wire out) throws SQLException {
        boolean isNull = rows.wasNull();
        if (isNull) {
            out.putTag(Wire.NULL);
        }
        return isNull;
    }

    /** A decimal column may hold NaN, which is no BigDecimal. */
    private String decimal(ResultSet rows) throws SQLException {
        try {
            BigDecimal value = rows.getBigDecimal(index);
            return value == null ? null : value.toPlainString();
        } catch (SQLException e) {
            return rows.getString(index);
        }
    }

    private OffsetDateTime time(ResultSet rows) throws SQLException {
        if (!hasLegacyTimes) {
            try {
                return Times.get(rows, index, type);
            } catch (SQLException e) {
                hasLegacyTimes = true;
            }
        }
        return Times.getLegacy(rows, index, type);
    }
}
