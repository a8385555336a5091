package moka.jdbc;

import static java.time.ZoneOffset.UTC;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/**
 * Converts between SQL's five types of time and Go's one, whatever the VM's time zone.
 * The legacy methods are for drivers that do not know java.time, such as Derby's.
 */
final class Times {
    /** The date of a time of day, as Go's time.Parse has it. */
    private static final LocalDate NO_DATE = LocalDate.of(0, 1, 1);

    private Times() {}

    /** Corrects a JDBC type: PostgreSQL's driver tells of a zone only by the type's name. */
    static int withZone(int type, String name) {
        if ("timestamptz".equals(name)) {
            return Types.TIMESTAMP_WITH_TIMEZONE;
        }
        return "timetz".equals(name) ? Types.TIME_WITH_TIMEZONE : type;
    }

    static OffsetDateTime get(ResultSet rows, int index, int type) throws SQLException {
        switch (type) {
            case Types.DATE:
                LocalDate date = rows.getObject(index, LocalDate.class);
                return date == null ? null : date.atStartOfDay().atOffset(UTC);
            case Types.TIME:
                LocalTime time = rows.getObject(index, LocalTime.class);
                return time == null ? null : time.atDate(NO_DATE).atOffset(UTC);
            case Types.TIMESTAMP:
                LocalDateTime timestamp = rows.getObject(index, LocalDateTime.class);
                return timestamp == null ? null : timestamp.atOffset(UTC);
            case Types.TIME_WITH_TIMEZONE:
                OffsetTime zoned = rows.getObject(index, OffsetTime.class);
                return zoned == null ? null : zoned.atDate(NO_DATE);
            default:
                return rows.getObject(index, OffsetDateTime.class);
        }
    }

    static OffsetDateTime getLegacy(ResultSet rows, int index, int type) throws SQLException {
        Timestamp timestamp = rows.getTimestamp(index, utcCalendar());
        if (timestamp == null) {
            return null;
        }
        OffsetDateTime value = timestamp.toInstant().atOffset(UTC);
        return type == Types.TIME ? value.with(NO_DATE) : value;
    }

    static void set(PreparedStatement statement, int index, int type, OffsetDateTime value) throws SQLException {
        Object converted = switch (type) {
            case Types.DATE -> value.toLocalDate();
            case Types.TIME -> value.toLocalTime();
            case Types.TIMESTAMP -> value.withOffsetSameInstant(UTC).toLocalDateTime();
            case Types.TIME_WITH_TIMEZONE -> value.toOffsetTime();
            default -> value;
        };
        if (converted instanceof LocalDateTime local && isSkippedLocally(local)) {
            setLegacy(statement, index, type, value);
            return;
        }
        try {
            statement.setObject(index, converted);
        } catch (SQLException e) {
            setLegacy(statement, index, type, value);
        }
    }

    /** PostgreSQL's driver would move a time that the VM's zone skips for daylight saving. */
    private static boolean isSkippedLocally(LocalDateTime time) {
        return ZoneId.systemDefault().getRules().getValidOffsets(time).isEmpty();
    }

    private static void setLegacy(PreparedStatement statement, int index, int type, OffsetDateTime value)
            throws SQLException {
        Instant wallClock = value.toLocalDateTime().toInstant(UTC);
        switch (type) {
            case Types.DATE -> statement.setDate(index, new Date(wallClock.toEpochMilli()), utcCalendar());
            case Types.TIME -> statement.setTime(index, new Time(wallClock.toEpochMilli()), utcCalendar());
            default -> statement.setTimestamp(index, Timestamp.from(value.toInstant()), utcCalendar());
        }
    }

    /** Returns a calendar that is Gregorian for all time, as Go's is. */
    private static Calendar utcCalendar() {
        GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
        calendar.setGregorianChange(new java.util.Date(Long.MIN_VALUE));
        return calendar;
    }
}
