// Prints how long one call on 100 MB keeps another thread from allocating, for each of many library methods and loops,
// or for those that the arguments name. That includes the pauses of the collections which the other thread needs.
// -Dmegabytes sets the size, and -Druns how many runs the least is taken of. It needs -Xmx3g and two idle processors.
import java.io.*;
import java.lang.foreign.*;
import java.math.BigInteger;
import java.net.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Stalls {
    /** Makes the input, of so many bytes, and returns the call. */
    interface Operation { Callable<?> prepare(int size) throws Exception; }

    static final Map<String, Operation> OPERATIONS = new LinkedHashMap<>();
    static volatile Object sink;
    static volatile boolean watching;
    static volatile int idle;

    static byte[] random(int size) {
        byte[] bytes = new byte[size];
        new SplittableRandom(size).nextBytes(bytes);
        return bytes;
    }

    static byte[] letters(int size) {
        byte[] bytes = random(size);
        for (int i = 0; i < size; i++) bytes[i] = (byte) (i % 64 < 56 ? 'a' + i % 7 : 'a' + (bytes[i] & 15));
        return bytes;
    }

    static String text(int size) { return new String(letters(size), StandardCharsets.ISO_8859_1); }
    static String wideText(int size) { return "\u20ac" + text(size / 2); }
    static BigInteger number(int size) { return new BigInteger(1, random(size)); }
    static ByteBuffer direct(byte[] bytes) { return ByteBuffer.allocateDirect(bytes.length).put(bytes); }

    static Object[] strings(int size) {
        Object[] array = new Object[size / 4];
        Arrays.fill(array, "");
        return array;
    }

    static int deflate(int level, byte[] in, byte[] out) {
        try (Deflater z = new Deflater(level)) {
            z.setInput(in);
            z.finish();
            return z.deflate(out);
        }
    }

    /** Adds an operation on one input. */
    static <T> void on(String name, Input<T> input, Call<T> call) {
        OPERATIONS.put(name, size -> {
            T x = input.make(size);
            return () -> call.on(x);
        });
    }

    /** Adds an operation on two. */
    static <T, U> void on(String name, Input<T> first, Input<U> second, Call2<T, U> call) {
        OPERATIONS.put(name, size -> {
            T x = first.make(size);
            U y = second.make(size);
            return () -> call.on(x, y);
        });
    }

    interface Input<T> { T make(int size) throws Exception; }
    interface Call<T> { Object on(T x) throws Exception; }
    interface Call2<T, U> { Object on(T x, U y) throws Exception; }

    static void compression() {
        for (int level : new int[] {0, 1, 6}) {
            on("deflate-" + level, Stalls::letters, n -> new byte[n + n / 8], (in, out) -> deflate(level, in, out));
        }
        Input<byte[]> deflated = n -> {
            byte[] out = new byte[n];
            return Arrays.copyOf(out, deflate(1, letters(n), out));
        };
        on("deflate-direct", n -> direct(letters(n)), n -> ByteBuffer.allocateDirect(n + 64), (in, out) -> {
            try (Deflater z = new Deflater(1)) {
                z.setInput(in.clear());
                z.finish();
                return z.deflate(out.clear());
            }
        });
        on("inflate-direct", n -> direct(deflated.make(n)), ByteBuffer::allocateDirect, (in, out) -> {
            try (Inflater z = new Inflater()) {
                z.setInput(in.clear());
                return z.inflate(out.clear());
            }
        });
        on("inflate", deflated, byte[]::new, (in, out) -> {
            try (Inflater z = new Inflater()) {
                z.setInput(in);
                return z.inflate(out);
            }
        });
        on("dictionary", Stalls::random, in -> { try (var z = new Deflater()) { z.setDictionary(in); } return in; });
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            String name = sum.getClass().getSimpleName();
            on(name, Stalls::random, in -> { sum.update(in); return sum; });
            on(name + "-direct", ByteBuffer::allocateDirect, in -> { sum.update(in.clear()); return sum; });
        }
    }

    static void numbers() {
        BigInteger small = number(200).setBit(0);
        on("multiply", Stalls::number, x -> x.multiply(small));
        on("square", n -> number(n / 100), x -> x.multiply(x)); // all of 100 MB would take an hour
        on("divide", Stalls::number, x -> x.divide(BigInteger.TEN));
        on("shift", Stalls::number, x -> x.shiftLeft(3).shiftRight(7));
        on("add", Stalls::number, x -> x.add(x));
        on("modPow", Stalls::number, x -> x.modPow(small, BigInteger.valueOf(1_000_003)));
    }

    static void cryptography() {
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            on(name, Stalls::random, in -> MessageDigest.getInstance(name).digest(in));
        }
        for (String name : List.of("AES/ECB", "AES/CBC", "AES/CTR", "AES/GCM", "DES/CBC", "ChaCha20-Poly1305/None")) {
            String algorithm = name.split("[/-]")[0];
            on(name, Stalls::random, n -> new byte[n + 16], (in, out) -> {
                Cipher cipher = Cipher.getInstance(name + "/NoPadding");
                byte[] key = random(algorithm.equals("DES") ? 8 : 32);
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, algorithm));
                return cipher.doFinal(in, 0, in.length, out);
            });
        }
        on("base64-encode", Stalls::random, n -> new byte[2 * n], Base64.getEncoder()::encode);
        on("base64-decode", Stalls::letters, byte[]::new, Base64.getDecoder()::decode);
    }

    static void sorts() {
        Input<int[]> ints = n -> new SplittableRandom(n).ints(n / 4).toArray();
        on("sort-ints", ints, a -> { Arrays.sort(a); return a; });
        on("sort-sorted", n -> new int[n / 4], a -> { Arrays.sort(a); return a; });
        on("sort-longs", n -> new SplittableRandom(n).longs(n / 8).toArray(), a -> { Arrays.sort(a); return a; });
        on("sort-doubles", n -> new SplittableRandom(n).doubles(n / 8).toArray(), a -> { Arrays.sort(a); return a; });
        on("sort-bytes", Stalls::random, a -> { Arrays.sort(a); return a; });
    }

    static void copies() {
        Call2<Object[], Object[]> copy = (from, to) -> { System.arraycopy(from, 0, to, 0, to.length); return to; };
        on("arraycopy", Stalls::random, byte[]::new, (x, y) -> { System.arraycopy(x, 0, y, 0, y.length); return y; });
        on("arraycopy-overlap", Stalls::random, x -> { System.arraycopy(x, 0, x, 1, x.length - 1); return x; });
        on("arraycopy-references", Stalls::strings, n -> new Object[n / 4], copy);
        on("arraycopy-checked", Stalls::strings, n -> (Object[]) new String[n / 4], copy);
        on("clone", Stalls::random, x -> x.clone());
        on("clone-references", Stalls::strings, x -> x.clone());
        on("copyOf", Stalls::random, x -> Arrays.copyOf(x, x.length + 1));
        on("copyOf-references", Stalls::strings, x -> Arrays.copyOf(x, x.length + 1));
        on("new", n -> n, n -> { for (int i = 0; i < 8; i++) sink = new byte[n]; return n; });
        on("new-references", n -> n, n -> { for (int i = 0; i < 8; i++) sink = new Object[n / 4]; return n; });
        on("fill", byte[]::new, x -> { Arrays.fill(x, (byte) 1); return x; });
        on("fill-references", Stalls::strings, x -> { Arrays.fill(x, "a"); return x; });
        on("copyMemory", Stalls::random, ByteBuffer::allocateDirect, (in, out) -> out.clear().put(in));
        on("copySwapMemory", n -> new int[n / 4], ByteBuffer::allocateDirect, (in, out) -> out.asIntBuffer().put(in));
        on("setMemory-and-free", n -> n, n -> { try (Arena arena = Arena.ofConfined()) { return arena.allocate(n); } });
    }

    static void searches() {
        on("equals", Stalls::random, Stalls::random, Arrays::equals);
        on("mismatch", Stalls::random, Stalls::random, Arrays::mismatch);
        on("hashCode", Stalls::random, Arrays::hashCode);
        on("string-equals", Stalls::text, Stalls::text, String::equals);
        on("string-compareTo", Stalls::wideText, Stalls::wideText, String::compareTo);
        on("string-indexOf-char", Stalls::text, s -> s.indexOf('z'));
        on("string-indexOf", Stalls::text, s -> s.indexOf("abcdzfg"));
        on("string-inflate", Stalls::text, char[]::new, (s, to) -> { s.getChars(0, to.length, to, 0); return to; });
        on("string-compress", n -> text(n / 2).toCharArray(), chars -> new String(chars));
        on("string-encode", Stalls::text, s -> s.getBytes(StandardCharsets.UTF_8));
        on("string-intern", Stalls::text, Stalls::text, (s, t) -> s.intern() == t.intern());
    }

    static void inputAndOutput() throws IOException {
        File file = File.createTempFile("stalls", null);
        file.deleteOnExit();
        Input<byte[]> written = n -> { Files.write(file.toPath(), new byte[n]); return new byte[n]; };
        for (boolean appends : new boolean[] {false, true}) {
            on(appends ? "file-append" : "file-write", written, x -> {
                try (var out = new FileOutputStream(file, appends)) { out.write(x); }
                return x;
            });
        }
        on("file-read", written, x -> { try (var in = new FileInputStream(file)) { return in.read(x); } });
        on("device-read", byte[]::new, x -> { try (var in = new FileInputStream("/dev/zero")) { return in.read(x); } });
        on("socket-write", Stalls::random, x -> {
            try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                 var out = SocketChannel.open(server.getLocalSocketAddress());
                 var in = server.accept()) {
                out.configureBlocking(false);
                return out.write(ByteBuffer.wrap(x));
            }
        });
    }

    /** The warm-up teaches the compiler that each of these is short. */
    static void loops() {
        on("loop-counted", Stalls::random, a -> { long h = 0; for (byte b : a) h = h * h + b; return h; });
        on("loop-uncounted", Stalls::letters, a -> {
            int i = 0;
            a[a.length - 1] = 0;
            while (a[i] != 0) i++;
            return i;
        });
        on("loop-vector", Stalls::random, a -> { for (int i = 0; i < a.length; i++) a[i] ^= 5; return a; });
        on("loop-aliased", Stalls::random, a -> addShifted(a, a.length < 1000 ? a.clone() : a));
    }

    static byte[] addShifted(byte[] to, byte[] from) {
        for (int i = 1; i < to.length; i++) to[i] += from[i - 1];
        return to;
    }

    /** Returns the longest stall and the time of the call, in milliseconds. */
    static double[] measure(Callable<?> call) throws Exception {
        long[] longest = {0};
        Thread allocator = new Thread(() -> {
            watching = true;
            for (long last = System.nanoTime(); watching; ) {
                sink = new byte[16 << 10];
                long now = System.nanoTime();
                longest[0] = Math.max(longest[0], now - last);
                last = now;
            }
        });
        sink = null;
        System.gc(); // or the input's promotion would be timed
        allocator.start();
        while (!watching) Thread.onSpinWait();
        long start = System.nanoTime();
        call.call();
        long time = System.nanoTime() - start;
        watching = false;
        allocator.join();
        return new double[] {longest[0] / 1e6, time / 1e6};
    }

    public static void main(String[] names) throws Exception {
        on("nothing", n -> n, n -> { for (int i = 0; i < n / 8; i++) idle = i; return n; }); // shows the noise
        compression();
        numbers();
        cryptography();
        sorts();
        copies();
        searches();
        inputAndOutput();
        loops();
        System.out.printf("%-24s %9s %9s%n", "", "stall, ms", "call, ms");
        for (String name : names.length > 0 ? List.of(names) : OPERATIONS.keySet()) {
            Operation operation = Objects.requireNonNull(OPERATIONS.get(name), "no operation is called " + name);
            Callable<?> small = operation.prepare(64);
            long deadline = System.nanoTime() + 100_000_000;
            while (System.nanoTime() < deadline) small.call();
            double stall = Double.MAX_VALUE, time = Double.MAX_VALUE;
            for (int run = Integer.getInteger("runs", 3); run > 0; run--) {
                double[] result = measure(operation.prepare(Integer.getInteger("megabytes", 100) << 20));
                stall = Math.min(stall, result[0]);
                time = Math.min(time, result[1]);
            }
            System.out.printf("%-24s %9.1f %9.1f%n", name, stall, time);
        }
    }
}
