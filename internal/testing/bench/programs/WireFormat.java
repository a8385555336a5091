// kind: library
// Encodes and decodes messages in heap and direct byte buffers, and sums a table of structs in a memory segment.
import java.lang.foreign.*;
import java.nio.*;

public class WireFormat extends Harness {
    static final int MESSAGES = 40_000, STRUCT = 16;

    final ByteBuffer heap = ByteBuffer.allocate(MESSAGES * 40);
    final ByteBuffer direct = ByteBuffer.allocateDirect(MESSAGES * 40).order(ByteOrder.LITTLE_ENDIAN);
    final MemorySegment table = Arena.ofAuto().allocate(MESSAGES * STRUCT, 8);

    static void putVarint(ByteBuffer out, int value) {
        for (; value >>> 7 != 0; value >>>= 7) out.put((byte) (value | 0x80));
        out.put((byte) value);
    }

    static int getVarint(ByteBuffer in) {
        for (int value = 0, shift = 0; ; shift += 7) {
            byte b = in.get();
            value |= (b & 0x7f) << shift;
            if (b >= 0) return value;
        }
    }

    static void encode(ByteBuffer out, Rng rng) {
        byte[] tag = {'m', 'o', 'k', 'a', 0, 0};
        out.clear();
        for (int i = 0; i < MESSAGES; i++) {
            putVarint(out, rng.nextInt(1 << 20));
            out.putShort((short) i).putLong(rng.nextInt() * 31L).putDouble(rng.nextDouble()).put(tag);
        }
        out.flip();
    }

    void decode(ByteBuffer in) {
        byte[] tag = new byte[6];
        for (long at = 0; in.hasRemaining(); at += STRUCT) {
            table.set(ValueLayout.JAVA_INT, at, getVarint(in) + in.getShort());
            table.set(ValueLayout.JAVA_LONG, at + 8, in.getLong());
            table.set(ValueLayout.JAVA_FLOAT, at + 4, (float) in.getDouble());
            in.get(tag);
        }
    }

    long sum() {
        long sum = 0;
        for (long at = 0; at < table.byteSize(); at += STRUCT) {
            sum += table.get(ValueLayout.JAVA_INT, at) ^ table.get(ValueLayout.JAVA_LONG, at + 8);
        }
        for (int i = 0; i < MESSAGES * 4; i++) sum += table.getAtIndex(ValueLayout.JAVA_INT, i);
        return sum;
    }

    @Override long iteration() {
        Rng rng = new Rng(9);
        long hash = 0;
        for (int round = 0; round < 8; round++) {
            ByteBuffer buffer = round % 2 == 0 ? heap : direct;
            encode(buffer, rng);
            decode(buffer);
            hash = mix(hash, sum());
        }
        return hash;
    }

    public static void main(String[] args) throws Exception { new WireFormat().run(args); }
}
