package moka.jdbc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Arrays;

/** Writes values for Go, in the format that wire.go describes. */
final class Wire {
    static final byte NULL = 0, BOOLEAN = 1, LONG = 2, DOUBLE = 3, STRING = 4, BYTES = 5, TIME = 6, DECIMAL = 7;
    static final byte ROW = 8, COLUMNS = 9, MORE = 10, END = 11;

    private static final int USUAL_CAPACITY = 1 << 17;

    private ByteBuffer out = allocate(256);

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    int size() {
        return out.position();
    }

    void clear() {
        out.clear();
    }

    /** Returns what has been written. It does not keep a buffer that a large value has grown. */
    byte[] take() {
        byte[] written = Arrays.copyOf(out.array(), size());
        if (out.capacity() > USUAL_CAPACITY) {
            out = allocate(USUAL_CAPACITY);
        }
        return written;
    }

    /** Writes a tag, and makes room for what follows it. */
    private ByteBuffer begin(byte tag, int length) {
        if (out.remaining() <= length) {
            int needed = Math.addExact(size() + 1, length);
            out = allocate(Math.max(needed, 2 * out.capacity())).put(out.flip());
        }
        return out.put(tag);
    }

    void putTag(byte tag) {
        begin(tag, 0);
    }

    void putBoolean(boolean value) {
        begin(BOOLEAN, 1).put((byte) (value ? 1 : 0));
    }

    void putLong(long value) {
        begin(LONG, 8).putLong(value);
    }

    void putDouble(double value) {
        begin(DOUBLE, 8).putDouble(value);
    }

    void putBytes(byte[] value) {
        if (value == null) {
            putTag(NULL);
            return;
        }
        begin(BYTES, 4 + value.length).putInt(value.length).put(value);
    }

    void putTime(OffsetDateTime value) {
        if (value == null) {
            putTag(NULL);
            return;
        }
        int offset = value.getOffset().getTotalSeconds();
        begin(TIME, 16).putLong(value.toEpochSecond()).putInt(value.getNano()).putInt(offset);
    }

    void putString(String value) throws SQLException {
        if (value == null) {
            putTag(NULL);
        } else if (!putAscii(value)) {
            ByteBuffer encoded = encode(value);
            begin(STRING, 4 + encoded.remaining()).putInt(encoded.remaining()).put(encoded);
        }
    }

    /** Writes nothing unless the whole string is ASCII. */
    private boolean putAscii(String value) {
        int start = size();
        int length = value.length();
        byte[] bytes = begin(STRING, 4 + length).putInt(length).array();
        int first = size();
        for (int i = 0; i < length; i++) {
            char c = value.charAt(i);
            if (c >= 0x80) {
                out.position(start);
                return false;
            }
            bytes[first + i] = (byte) c;
        }
        out.position(first + length);
        return true;
    }

    /** Unlike String.getBytes, this does not put a question mark for what it cannot encode. */
    private static ByteBuffer encode(String value) throws SQLException {
        try {
            return StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(value.toCharArray()));
        } catch (CharacterCodingException e) {
            throw new SQLDataException("a string has an unpaired surrogate, which UTF-8 cannot hold", "22021", e);
        }
    }
}
