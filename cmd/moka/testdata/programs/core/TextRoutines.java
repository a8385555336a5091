// Covers searching, comparing, hashing and converting strings and arrays at every short length and offset, in hot code.
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

public class TextRoutines {
    static final Random random = new Random(7);
    static final CharsetEncoder ISO = StandardCharsets.ISO_8859_1.newEncoder().onUnmappableCharacter(CodingErrorAction.REPORT);
    static final CharsetEncoder ASCII = StandardCharsets.US_ASCII.newEncoder();
    static final long[] sums = new long[10];

    static void add(int which, long value) { sums[which] = sums[which] * 1000003 + value; }

    /** Few letters, so that near matches are common, and at most one that is unusual. */
    static char[] text(int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) ('a' + random.nextInt(3));
        if (length > 0) chars[random.nextInt(length)] = "a\0\u007f\u0080\u00ff\u0100\u6161\uffff".charAt(random.nextInt(8));
        return chars;
    }

    static void strings(int length) {
        char[] chars = text(length);
        String s = new String(chars);
        char[] changed = Arrays.copyOf(chars, Math.max(0, length + random.nextInt(8) / 6 - random.nextInt(8) / 6));
        if (changed.length > 0 && random.nextBoolean()) changed[random.nextInt(changed.length)] ^= 0x81;
        String t = new String(changed);
        add(0, (s.equals(t) ? 1 : 0) + 2L * s.compareTo(t));
        add(1, s.hashCode());

        int from = random.nextInt(length + 1), to = from + random.nextInt(length - from + 1);
        for (char c : "c\0\u00ff\u0161\uffff".toCharArray()) add(2, s.indexOf(c, from) * 1000 + s.indexOf(c, from, to));
        add(3, s.indexOf(s.substring(from, to)) * 1000 + s.indexOf(new String(text(1 + random.nextInt(5))), from));

        char[] out = new char[length + 3];
        s.getChars(from, to, out, 2);
        add(4, Arrays.hashCode(out) + new String(chars, from, to - from).hashCode());
        add(4, new StringBuilder("\u20ac").append(s).substring(1 + from).hashCode());
        for (var charset : new java.nio.charset.Charset[] {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1}) {
            byte[] bytes = s.getBytes(charset);
            add(5, Arrays.hashCode(bytes) + new String(bytes, from, to - from, StandardCharsets.UTF_8).hashCode());
        }
        for (CharsetEncoder encoder : new CharsetEncoder[] {ISO, ASCII}) {
            ByteBuffer bytes = ByteBuffer.allocate(length + 1).position(1);
            encoder.reset().encode(CharBuffer.wrap(chars, from, length - from), bytes, true);
            add(5, bytes.position() + Arrays.hashCode(bytes.array()));
        }
    }

    static void arrays(int length) {
        byte[] bytes = new byte[length];
        short[] shorts = new short[length];
        int[] ints = new int[length];
        long[] longs = new long[length];
        for (int i = 0; i < length; i++) bytes[i] = (byte) (shorts[i] = (short) (ints[i] = (int) (longs[i] = random.nextLong())));
        add(6, Arrays.hashCode(bytes) + 3L * Arrays.hashCode(shorts) + 5L * Arrays.hashCode(ints));

        byte[] bytes2 = bytes.clone();
        short[] shorts2 = shorts.clone();
        int[] ints2 = ints.clone();
        long[] longs2 = longs.clone();
        int from = random.nextInt(length + 1), to = random.nextInt(length + 1), count = random.nextInt(length - Math.max(from, to) + 1);
        for (Object array : new Object[] {bytes2, shorts2, ints2, longs2}) System.arraycopy(array, from, array, to, count);
        add(7, Arrays.hashCode(bytes2) + Arrays.hashCode(shorts2) + Arrays.hashCode(ints2) + Arrays.hashCode(longs2));
        add(7, Arrays.mismatch(bytes, bytes2) + Arrays.mismatch(shorts, shorts2) + Arrays.mismatch(ints, ints2) + Arrays.mismatch(longs, longs2));
        add(7, Arrays.equals(bytes, bytes2) ? 1 : Arrays.equals(bytes, null) ? 2 : 3);
        add(7, ByteBuffer.wrap(bytes).position(from).mismatch(direct.clear().put(bytes2).flip().position(from)));
    }

    static void memory(int length) {
        MemorySegment heap = MemorySegment.ofArray(new byte[400]), outside = MemorySegment.ofBuffer(direct.clear());
        heap.asSlice(length % 9, length).fill((byte) length);
        outside.asSlice(length % 7, length).fill((byte) ~length);
        MemorySegment.copy(heap, 3, outside, length % 11, length / 2);
        MemorySegment.copy(outside, length % 5, outside, length % 13, length);
        MemorySegment.copy(outside, 1, heap, length % 3, length);
        add(9, Arrays.hashCode(heap.toArray(ValueLayout.JAVA_BYTE)));
    }

    static final Object[] old = new CharSequence[300];

    static void references(int length) {
        Object[] names = new String[length];
        Arrays.fill(names, "n" + length);
        Arrays.fill(old, new StringBuilder().append(length));
        if (length % 3 == 0 && length > 0) old[random.nextInt(length)] = null;
        if (length % 5 == 0) System.arraycopy(names, 0, old, 0, length * 2 / 3);
        try {
            System.arraycopy(old, 0, names, length / 2, length / 3 + length % 2);
            Arrays.fill(names, length % 4 == 0 ? null : length % 4 == 1 ? "m" : (Object) length);
        } catch (ArrayStoreException e) {
            add(8, -1);
        }
        add(8, Arrays.hashCode(names) + old[old.length - 1].toString().hashCode());
    }

    static final ByteBuffer direct = ByteBuffer.allocateDirect(400);

    public static void main(String[] args) {
        for (int round = 0; round < 12_000; round++) {
            strings(round % 101);
            arrays(round % 307);
            references(round % 43);
            memory(round % 331);
        }
        String[] names = {"compare", "string hash", "find char", "find text", "widen and narrow", "encode", "array hash", "copy and mismatch", "references", "raw memory"};
        for (int i = 0; i < names.length; i++) System.out.println(names[i] + " " + sums[i]);
    }
}
