package moka.jdbc;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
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
    static final byte ROW = 8, COLUMNS = 9, MORE = 10, NEXT_SET = 11, END = 12;

    private static final int USUAL_CAPACITY = 1 << 17;

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private final OutputStream go;
    private byte[] bytes = new byte[256];
    private int size;
    /** How many bytes are of whole rows and descriptions. */
    private int finished;

    Wire(OutputStream go) {
        this.go = go;
    }

    int size() {
        return size;
    }

    /** Writes the tag that ends a row, a description or a batch. */
    void finish(byte tag) {
        putTag(tag);
        finished = size;
    }

    /** Sends what is finished, and drops the rest. It does not keep a buffer that a large value has grown. */
    void send() throws IOException {
        byte[] written = bytes;
        int length = finished;
        size = finished = 0;
        if (bytes.length > USUAL_CAPACITY) {
            bytes = new byte[USUAL_CAPACITY];
        }
        go.write(written, 0, length);
    }

    /** Writes a tag, makes room for what follows it, and returns where that goes. */
    private int begin(byte tag, int length) {
        int start = size + 1;
        if (length > bytes.length - start) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(start, length), 2 * bytes.length));
        }
        bytes[start - 1] = tag;
        size = start + length;
        return start;
    }

    private int beginSized(byte tag, int length) {
        int start = begin(tag, 4 + length);
        INTS.set(bytes, start, length);
        return start + 4;
    }

    void putTag(byte tag) {
        begin(tag, 0);
    }

    void putBoolean(boolean value) {
        int start = begin(BOOLEAN, 1);
        bytes[start] = (byte) (value ? 1 : 0);
    }

    void putLong(long value) {
        int start = begin(LONG, 8);
        LONGS.set(bytes, start, value);
    }

    void putDouble(double value) {
        int start = begin(DOUBLE, 8);
        LONGS.set(bytes, start, Double.doubleToRawLongBits(value));
    }

    void putBytes(byte[] value) {
        if (value == null) {
            putTag(NULL);
            return;
        }
        int start = beginSized(BYTES, value.length);
        System.arraycopy(value, 0, bytes, start, value.length);
    }

    void putTime(OffsetDateTime value) {
        if (value == null) {
            putTag(NULL);
            return;
        }
        int start = begin(TIME, 16);
        LONGS.set(bytes, start, value.toEpochSecond());
        INTS.set(bytes, start + 8, value.getNano());
        INTS.set(bytes, start + 12, value.getOffset().getTotalSeconds());
    }

    void putString(String value) throws SQLException {
        if (value == null) {
            putTag(NULL);
        } else if (!putAscii(value)) {
            ByteBuffer encoded = encode(value);
            int start = beginSized(STRING, encoded.remaining());
            encoded.get(bytes, start, encoded.remaining());
        }
    }

    /** Writes nothing unless the whole string is ASCII. */
    private boolean putAscii(String value) {
        int earlierSize = size;
        int length = value.length();
        int start = beginSized(STRING, length);
        byte[] out = bytes;
        for (int i = 0; i < length; i++) {
            char c = value.charAt(i);
            if (c >= 0x80) {
                size = earlierSize;
                return false;
            }
            out[start + i] = (byte) c;
        }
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
