// flags: -Xmx256m -Xbatch
// flags: -XX:Tier4InvocationThreshold=400 -XX:Tier4MinInvocationThreshold=400 -XX:Tier4CompileThreshold=800
// Covers the library methods that let collections happen in the middle of a long call. Each is repeated while another
// thread has every array slide down the heap, so an address that is kept across a poll gives a wrong result.
import static java.nio.charset.StandardCharsets.*;

import java.io.*;
import java.lang.foreign.*;
import java.math.BigInteger;
import java.nio.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class LongCalls {
    /** In bytes: a few strips, and more than a copy takes without a poll. */
    static final int STRIPS = 600_008, UNPOLLED = 4_300_008;
    static final int COLLECTIONS = 3;

    /** Lies beneath all later objects. Each collection is given one more hole in it to close. */
    static final Object[] ballast = new Object[1000];
    static final Semaphore requests = new Semaphore(0);
    static volatile boolean collecting;

    static void collectOnRequest() {
        for (int hole = 0; ; collecting = false) {
            requests.acquireUninterruptibly();
            for (int i = 0; i < COLLECTIONS; i++) {
                LockSupport.parkNanos(100_000);
                ballast[hole++] = null;
                System.gc();
            }
        }
    }

    /** Prints the result of a call, and any other that it gives while objects move. */
    static void check(String name, Callable<?> call) throws Exception {
        Set<String> results = new TreeSet<>();
        collecting = true;
        requests.release();
        do results.add(describe(call.call())); while (collecting);
        System.out.println(name + " " + results);
    }

    interface Operation { Callable<?> prepare(int size) throws Exception; }

    /** Has the call compiled for short inputs first, and again once a long one has broken that speculation. */
    static void checkCompiled(String name, int size, Operation operation) throws Exception {
        Callable<?> small = operation.prepare(40), large = operation.prepare(size);
        for (int i = 0; i < 1600; i++) (i == 800 ? large : small).call();
        check(name, large);
    }

    static String describe(Object result) {
        CRC32 sum = new CRC32();
        switch (result) {
            case byte[] bytes -> sum.update(bytes);
            case int[] ints -> { return "" + Arrays.hashCode(ints); }
            case long[] longs -> { return "" + Arrays.hashCode(longs); }
            case BigInteger big -> { return big.bitLength() + " bits, " + big.mod(BigInteger.valueOf(999_983)); }
            case Object[] objects -> {
                for (int i = objects.length - 1; i >= 0; i -= 997) sum.update(Objects.hashCode(objects[i]));
            }
            default -> { return result.toString(); }
        }
        return Long.toHexString(sum.getValue());
    }

    /** Fills an array with copies of its start, which is quick in the interpreter too. */
    static <T> T repeat(T array, int period, int length) {
        for (int done = period; done < length; done *= 2) {
            System.arraycopy(array, 0, array, done, Math.min(done, length - done));
        }
        return array;
    }

    static final int PERIOD = 1009;
    static final byte[] NOISE = new byte[PERIOD];
    static final String WORDS;

    static {
        new Random(1).nextBytes(NOISE);
        WORDS = Base64.getEncoder().encodeToString(NOISE).substring(0, PERIOD);
    }

    static byte[] bytes(int n) { return repeat(Arrays.copyOf(NOISE, n), PERIOD, n); }
    static String text(int n) { return WORDS.repeat(n / PERIOD + 1).substring(0, n); }

    static Object[] numbers(int n) {
        Object[] array = new Object[n];
        for (int i = 0; i < Math.min(n, PERIOD); i++) array[i] = 1000 + i;
        return repeat(array, PERIOD, n);
    }

    static int[] ints(int n) {
        int[] array = new int[n];
        for (int i = 0, x = 1; i < n; i++) array[i] = x = x * 1664525 + 1013904223;
        return array;
    }

    static ByteBuffer direct(byte[] bytes) { return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip(); }

    static byte[] deflate(int level, byte[] dictionary, ByteBuffer in) {
        try (Deflater z = new Deflater(level)) {
            byte[] out = new byte[in.capacity() + 1000];
            if (dictionary != null) z.setDictionary(dictionary);
            z.setInput(in.clear());
            z.finish();
            return Arrays.copyOf(out, z.deflate(out));
        }
    }

    static byte[] inflate(byte[] dictionary, ByteBuffer in, ByteBuffer out) throws DataFormatException {
        try (Inflater z = new Inflater()) {
            z.setInput(in.clear());
            z.inflate(out.clear());
            if (z.needsDictionary()) {
                z.setDictionary(dictionary);
                z.inflate(out);
            }
            byte[] bytes = new byte[out.position()];
            out.get(0, bytes);
            return z.finished() && z.getRemaining() == 0 ? bytes : null;
        }
    }

    static void compression() throws Exception {
        byte[] data = bytes(STRIPS);
        for (int i = 0; i < data.length; i += 41) data[i] += i >> 8;
        ByteBuffer heap = ByteBuffer.wrap(data), outside = direct(data);
        ByteBuffer heapRoom = ByteBuffer.allocate(STRIPS), outsideRoom = ByteBuffer.allocateDirect(STRIPS);
        for (int level : new int[] {0, 1, 6}) {
            ByteBuffer packed = ByteBuffer.wrap(deflate(level, null, heap));
            // Libraries differ in how they compress, so only the way back is compared.
            check("deflate " + level, () -> Arrays.equals(deflate(level, null, heap), packed.array()));
            check("inflate " + level, () -> inflate(null, packed, heapRoom));
        }
        check("from direct", () -> inflate(null, direct(deflate(1, null, outside)), heapRoom));
        check("to direct", () -> inflate(null, ByteBuffer.wrap(deflate(1, null, heap)), outsideRoom));
        ByteBuffer end = heap.slice(STRIPS - 500, 500);
        check("dictionary", () -> inflate(data, ByteBuffer.wrap(deflate(6, data, end)), heapRoom));
        byte[] more = bytes(UNPOLLED);
        ByteBuffer moreOutside = direct(more);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            check(sum.getClass().getSimpleName(), () -> {
                sum.reset();
                sum.update(more, 3, UNPOLLED - 7);
                sum.update(moreOutside.position(5));
                return sum.getValue();
            });
        }
    }

    static void arithmetic() throws Exception {
        BigInteger x = new BigInteger(1, bytes(STRIPS / 2 + 5)), y = new BigInteger(1, bytes(200));
        check("multiply", () -> x.multiply(y));
        check("divide", () -> x.divide(BigInteger.valueOf(1_000_003)));
        check("modPow", () -> x.modPow(y, BigInteger.valueOf(1_000_003)));
    }

    static void cryptography() throws Exception {
        byte[] data = bytes(200_000), out = new byte[data.length + 16];
        check("SHA-256", () -> MessageDigest.getInstance("SHA-256").digest(data));
        check("SHA3-256", () -> MessageDigest.getInstance("SHA3-256").digest(bytes(3000)));
        for (String mode : List.of("AES/CBC", "AES/CTR", "AES/GCM", "DES/CBC")) {
            int length = mode.startsWith("DES") ? 9600 : data.length, block = mode.startsWith("DES") ? 8 : 16;
            check(mode, () -> {
                Cipher cipher = Cipher.getInstance(mode + "/NoPadding");
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(block), mode.substring(0, 3)),
                    mode.endsWith("GCM") ? new GCMParameterSpec(128, bytes(12)) : new IvParameterSpec(bytes(block)));
                cipher.doFinal(data, 0, length, out);
                return out;
            });
        }
    }

    static int[] sorted(int[] unsorted) {
        int[] array = unsorted.clone();
        Arrays.sort(array);
        return array;
    }

    static void sorts() throws Exception {
        int[] random = ints(100_001), descending = sorted(random);
        for (int i = 0; i < descending.length; i++) descending[i] = ~descending[i];
        check("sort", () -> sorted(random));
        check("sort descending", () -> sorted(descending));
        // Each strip is a run, and yet the whole is not.
        int[] peak = new int[(1 << 16) + 1];
        for (int i = 0; i < peak.length; i++) peak[i] = Math.min(i, peak.length - i);
        check("sort peak", () -> sorted(peak));
        long[] longs = new long[70_001];
        for (int i = 0; i < longs.length; i++) longs[i] = random[i] % 50;
        check("sort longs", () -> {
            long[] array = longs.clone();
            Arrays.sort(array);
            return array;
        });
    }

    static void copies() throws Exception {
        for (int shift : new int[] {-3, 3}) {
            checkCompiled("arraycopy by " + shift, UNPOLLED, n -> {
                byte[] original = bytes(n);
                return () -> {
                    byte[] array = original.clone();
                    System.arraycopy(array, 5, array, 5 + shift, n - 8);
                    return array;
                };
            });
            checkCompiled("references by " + shift, UNPOLLED / 4, n -> {
                Object[] original = numbers(n);
                return () -> {
                    Object[] array = shift < 0 ? original.clone() : Arrays.copyOf(original, n + 1000);
                    System.arraycopy(array, 5, array, 5 + shift, n - 8);
                    return array;
                };
            });
            checkCompiled("copyMemory by " + shift, UNPOLLED, n -> {
                byte[] original = bytes(n + 80);
                return () -> {
                    ByteBuffer buffer = ByteBuffer.wrap(original.clone());
                    return buffer.put(5 + shift, buffer, 5, n + 70).array();
                };
            });
        }
        checkCompiled("store check", 100_000, n -> {
            Object[] from = numbers(n);
            from[n - 9] = "no number";
            return () -> {
                Number[] to = new Number[n];
                try {
                    System.arraycopy(from, 0, to, 0, n);
                } catch (ArrayStoreException e) {
                    to[n - 1] = to[n - 10].intValue() + (to[n - 9] == null && to[n - 8] == null ? 1 : 0);
                }
                return to;
            };
        });
        byte[] data = bytes(UNPOLLED);
        check("copySwapMemory", () -> {
            long[] swapped = new long[STRIPS / 8];
            ByteBuffer.wrap(data).asLongBuffer().get(swapped);
            return swapped;
        });
        check("setMemory", () -> {
            byte[] array = data.clone();
            MemorySegment.ofArray(array).asSlice(3, UNPOLLED - 7).fill((byte) 7);
            return array;
        });
        check("new", () -> List.of(describe(new byte[UNPOLLED]), describe(new String[UNPOLLED / 4])));
        File file = new File("appended");
        check("append", () -> {
            try (var out = new FileOutputStream(file, true); var in = new FileInputStream(file)) {
                byte[] back = new byte[STRIPS + 9];
                out.write(data, 3, STRIPS);
                in.read(back, 9, STRIPS);
                return back;
            } finally {
                file.delete();
            }
        });
    }

    /** Makes an operation on a text, and an equal one, that end with a mark. */
    static Operation onTexts(char mark, java.util.function.BiFunction<String, String, ?> call) {
        return n -> {
            String x = text(n) + mark, y = text(n) + mark;
            return () -> call.apply(x, y);
        };
    }

    static void searches() throws Exception {
        final int size = 300_007;
        checkCompiled("equals", size, onTexts('!', String::equals));
        for (char mark : "!\u20ac".toCharArray()) {
            String end = String.valueOf(mark), kind = mark == '!' ? " narrow" : " wide";
            checkCompiled("compareTo" + kind, size, onTexts(mark, String::compareTo));
            checkCompiled("indexOf a char" + kind, size, onTexts(mark, (x, y) -> x.indexOf(mark)));
            checkCompiled("indexOf" + kind, size, onTexts(mark, (x, y) -> x.indexOf(x.charAt(x.length() - 2) + end)));
        }
        checkCompiled("near misses", size / 4, n -> {
            String text = "a".repeat(n) + "aba";
            return () -> text.indexOf("aba");
        });
        checkCompiled("inflate and compress", size, n -> {
            String text = text(n);
            char[] chars = new char[n + 3];
            return () -> {
                text.getChars(1, n, chars, 3);
                return new String(chars, 3, n - 1).getBytes(UTF_8);
            };
        });
        checkCompiled("mismatch", size, n -> {
            byte[] x = bytes(n), y = bytes(n);
            y[n - 2]++;
            ByteBuffer outside = direct(y), heap = ByteBuffer.wrap(x);
            return () -> Arrays.mismatch(x, 3, n, y, 3, n) + heap.mismatch(outside);
        });
        checkCompiled("hashCode", size, n -> {
            byte[] bytes = bytes(n);
            int[] ints = ints(n / 4);
            return () -> Arrays.hashCode(bytes) ^ Arrays.hashCode(ints);
        });
        checkCompiled("Base64", size / 4, n -> {
            byte[] bytes = bytes(n);
            return () -> Base64.getUrlDecoder().decode(Base64.getUrlEncoder().encode(bytes));
        });
        String text = text(STRIPS).intern(), copy = text(STRIPS);
        check("intern", () -> copy.intern() == text);
    }

    /** Closing a shared arena must wait for a copy that has let a safepoint happen. */
    static void closeDuringCopy() throws Exception {
        Arena arena = Arena.ofShared();
        MemorySegment from = arena.allocate(8L * UNPOLLED), to = MemorySegment.ofArray(new byte[8 * UNPOLLED]);
        Thread closer = new Thread(arena::close);
        to.copyFrom(from);
        closer.start();
        try {
            while (true) to.copyFrom(from);
        } catch (IllegalStateException e) {
            System.out.println("closed");
        }
    }

    public static void main(String[] args) throws Exception {
        Arrays.setAll(ballast, i -> new byte[24]);
        System.gc();
        Thread.ofPlatform().daemon().start(LongCalls::collectOnRequest);
        compression();
        arithmetic();
        cryptography();
        sorts();
        copies();
        searches();
        closeDuringCopy();
    }
}
