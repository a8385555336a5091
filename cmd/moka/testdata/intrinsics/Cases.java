// Calls each method that the VM replaces with seeded arguments, and prints a digest of all that the calls return, throw and change.
// The arguments are the plain names of the methods, which choose among those of the number classes.
import static java.lang.constant.ConstantDescs.*;

import java.lang.classfile.ClassFile;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Cases {
    static final int CALLS = 300;
    static Lookup trusted;
    static long state;
    static int call;

    static long bits() { state = state * 6364136223846793005L + 1442695040888963407L; return state ^ state >>> 29; }
    static int below(int n) { return (int) ((bits() >>> 1) % n); }
    @SafeVarargs static <T> T any(T... choices) { return choices[below(choices.length)]; }
    /** The first calls are ordinary, so that the odd ones meet code that was compiled without them. */
    static boolean odd() { return call > CALLS / 3 && below(6) == 0; }

    static final long[] EDGES = {0, 1, -1, 2, 31, 32, 63, 64, 127, 128, -129, 65535, Integer.MIN_VALUE, Integer.MAX_VALUE, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] REALS = {0.0, -0.0, 0.5, -0.5, 1, -1, 2, 1.5, 2.5, 0.49999999999999994, 0.49999997f, 0x1p-28, 0x1p-1022, Double.MIN_VALUE, 8388609, 0x1p31, -0x1p63,
        0x1p52 + 1, Math.log(2) / 2, Math.sqrt(2), 1.2247448, 1.38, 1.42, Math.sqrt(3), 708, -708, -745, 1e300, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static Object number(Class<?> type) {
        long n = odd() ? EDGES[below(EDGES.length)] : bits() >> below(64);
        double x = Math.scalb((double) (bits() >>> 11), -48 - below(call % 2 == 0 ? 8 : 40));
        if (odd()) x = -x;
        if (odd() || odd()) x = Double.longBitsToDouble(Double.doubleToLongBits(REALS[below(REALS.length)]) + (below(2) == 0 ? 0 : bits() >> 28 + below(36)));
        if (x != x) x = Double.NaN;
        return switch (type.getName()) {
            case "boolean" -> (Object) (n < 0); case "byte" -> (Object) (byte) n; case "short" -> (Object) (short) n; case "char" -> (Object) (char) n;
            case "int" -> (Object) (int) n; case "long" -> (Object) n; case "float" -> (Object) (float) x; case "double" -> (Object) x;
            default -> any("a", "b", null);
        };
    }

    /** Most lengths are near a multiple of a vector's. */
    static int length() { return below(3) == 0 ? below(20) : below(40) == 0 ? 4090 + below(20) : Math.max(0, 8 * below(14) + below(3) - 1); }

    /** Few letters, so that near matches are common, and at most one that is unusual. */
    static char[] chars(int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) ('a' + (i & 1) * below(3));
        if (length > 0) chars[below(length)] = "a\0\u007f\u0080\u00ff\u0100\u6161\u8061\uffff".charAt(below(9));
        return chars;
    }
    static byte[] latin1(char[] chars) { byte[] b = new byte[chars.length]; for (int i = 0; i < b.length; i++) b[i] = (byte) chars[i]; return b; }
    static byte[] utf16(char[] chars) { byte[] b = new byte[2 * chars.length]; for (int i = 0; i < b.length; i++) b[i] = (byte) (chars[i / 2] >> i % 2 * 8); return b; }
    static byte[] bytes(int length) { byte[] b = new byte[length]; boolean full = below(5) == 0; for (int i = 0; i < length; i++) b[i] = (byte) (full ? -1 : bits()); return b; }
    static int[] ints(int length) { int[] a = new int[length]; boolean full = below(5) == 0; for (int i = 0; i < length; i++) a[i] = full ? -1 : (int) bits(); return a; }
    static Object array(Class<?> element, int length) {
        Object array = Array.newInstance(element, length);
        for (int i = 0; i < length; i++) Array.set(array, i, number(element));
        return array;
    }
    static char[] almost(char[] chars) {
        char[] other = Arrays.copyOf(chars, Math.max(0, chars.length + below(8) / 6 - below(8) / 6));
        if (other.length > 0 && below(2) == 0) other[below(other.length)] ^= (char) any(1, 0x80, 0x8000).intValue();
        return other;
    }
    /** Only for the methods whose bodies check. */
    static int perhapsBad(int n) { return odd() ? any(-1, n + 1, n + 40, Integer.MAX_VALUE, Integer.MIN_VALUE) : n; }
    static Object perhapsNull(Object o) { return odd() && below(4) == 0 ? null : o; }
    static Object[] of(Object... arguments) { return arguments; }
    static Object thing() { return any("s", 7, new int[2], new String[1], new ArrayList<>(), new Object(), null); }
    static Class<?> type() { return any(String.class, Number.class, Object.class, Cloneable.class, List.class, int.class, int[].class, Object[].class, Caller.class); }
    static class Caller {}

    static long digest(Object o) {
        long h = 1;
        switch (o) {
            case null -> {}
            case Object[] a -> { for (Object e : a) h = h * 1000003 + digest(e); h += a.getClass().getName().length(); }
            case byte[] a -> { for (byte e : a) h = h * 1000003 + e; }
            case char[] a -> { for (char e : a) h = h * 1000003 + e; }
            case int[] a -> { for (int e : a) h = h * 1000003 + e; }
            case Double x -> h = Double.doubleToLongBits(x);
            case Long n -> h = n;
            case Class<?> c -> h = c.isHidden() ? 2 : c.getName().hashCode();
            default -> {
                if (o.getClass().isArray()) for (int i = 0; i < Array.getLength(o); i++) h = h * 1000003 + digest(Array.get(o, i));
                else h = o instanceof Number || o instanceof String || o instanceof Boolean || o instanceof Character ? o.hashCode() : digest(o.getClass());
            }
        }
        return h ^ h >>> 31;
    }

    /** Returns an object of a new class, beside the method's own, that calls it directly. */
    @SuppressWarnings("unchecked")
    static Function<Object[], Object> caller(Method m) throws Throwable {
        Class<?> owner = m.getDeclaringClass();
        MethodType type = MethodType.methodType(m.getReturnType(), m.getParameterTypes());
        MethodType all = Modifier.isStatic(m.getModifiers()) ? type : type.insertParameterTypes(0, owner), boxed = all.wrap();
        Function<Class<?>, ClassDesc> name = c -> c.describeConstable().get();
        byte[] file = ClassFile.of().build(ClassDesc.of(owner.getPackageName(), "Caller"), c -> c.withInterfaceSymbols(name.apply(Function.class))
            .withMethodBody(INIT_NAME, MTD_void, ClassFile.ACC_PUBLIC, code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_())
            .withMethodBody("apply", MethodTypeDesc.of(CD_Object, CD_Object), ClassFile.ACC_PUBLIC, code -> {
                for (int i = 0; i < all.parameterCount(); i++) {
                    Class<?> p = all.parameterType(i);
                    ClassDesc box = name.apply(boxed.parameterType(i));
                    code.aload(1).checkcast(CD_Object.arrayType()).loadConstant(i).aaload().checkcast(box);
                    if (p.isPrimitive()) code.invokevirtual(box, p.getName() + "Value", MethodTypeDesc.of(name.apply(p)));
                }
                if (all == type) code.invokestatic(name.apply(owner), m.getName(), type.describeConstable().get());
                else code.invokevirtual(name.apply(owner), m.getName(), type.describeConstable().get());
                ClassDesc result = name.apply(type.returnType()), box = name.apply(boxed.returnType());
                if (TypeKind.from(result) == TypeKind.VOID) code.aconst_null();
                else if (result.isPrimitive()) code.invokestatic(box, "valueOf", MethodTypeDesc.of(box, result));
                code.areturn();
            }));
        Lookup made = trusted.in(owner).defineHiddenClass(file, true, Lookup.ClassOption.NESTMATE);
        return (Function<Object[], Object>) made.findConstructor(made.lookupClass(), MethodType.methodType(void.class)).invoke();
    }

    static void run(String name, int calls, Callable<Object> one) {
        long sum = 0;
        for (state = name.hashCode(), call = 0; call < calls; call++) {
            try { sum = sum * 31 + digest(one.call()); } catch (Exception e) { throw new AssertionError(name, e); }
        }
        System.out.println(name + " " + sum);
    }

    /** The judge turns a result into what every right implementation agrees on. */
    static void direct(Method m, int calls, Supplier<Object[]> arguments, BiFunction<Object[], Object, Object> judge) throws Throwable {
        var caller = caller(m);
        run(m.getDeclaringClass().getName().replace('.', '/') + " " + m.getName() + " " + descriptor(m), calls, () -> {
            Object[] given = arguments.get();
            try { return judge.apply(given, caller.apply(given)); } catch (Exception e) { return of(e, given); }
        });
    }
    static String descriptor(Method m) { return MethodType.methodType(m.getReturnType(), m.getParameterTypes()).descriptorString(); }

    /** Takes a class, and a method's name with the start of its descriptor. */
    static void direct(String owner, String method, Supplier<Object[]> arguments, BiFunction<Object[], Object, Object> judge) throws Throwable {
        var matches = Arrays.stream(Class.forName(owner).getDeclaredMethods()).filter(m -> (m.getName() + descriptor(m)).startsWith(method)).toList();
        if (matches.size() != 1) throw new AssertionError(method + " names " + matches);
        direct(matches.getFirst(), CALLS, arguments, judge);
    }
    static void direct(String owner, String method, Supplier<Object[]> arguments) throws Throwable { direct(owner, method, arguments, Cases::of); }

    static List<Method> methodsOf(Class<?> c) {
        return Arrays.stream(c.getDeclaredMethods()).sorted(Comparator.comparing(m -> m.getName() + descriptor(m))).toList();
    }

    static void numbers(Set<String> names) throws Throwable {
        for (Class<?> c : List.of(Math.class, StrictMath.class, Integer.class, Long.class, Short.class, Character.class, Float.class, Double.class)) {
            for (Method m : methodsOf(c)) {
                Class<?>[] types = m.getParameterTypes();
                if (!names.contains(m.getName()) || !Modifier.isStatic(m.getModifiers()) || !Arrays.stream(types).allMatch(Class::isPrimitive)) continue;
                direct(m, Set.of("exp", "log", "pow").contains(m.getName()) ? Integer.getInteger("samples", 3000) : CALLS, () -> {
                    Object[] arguments = new Object[types.length];
                    for (int i = 0; i < types.length; i++) arguments[i] = number(types[i]);
                    return arguments;
                }, (given, result) -> result);
            }
        }
    }

    static Object[] conversion(boolean checked, Function<char[], Object> source, Function<Integer, Object> destination) {
        int count = length(), from = below(5), to = below(5);
        Object[] given = of(source.apply(chars(from + count + below(3))), from, destination.apply(to + count + below(3)), to, count);
        int bad = any(1, 3, 4);
        if (checked) given[bad] = perhapsBad((int) given[bad]);
        return given;
    }
    static Object[] search(Function<char[], byte[]> text, Function<char[], byte[]> pattern) {
        char[] all = chars(length() + 1);
        int end = all.length - below(Math.min(3, all.length)), at = below(end), count = 1 + below(Math.min(end - at, any(3, 40)));
        return of(text.apply(all), end, pattern.apply(below(4) == 0 ? chars(count) : Arrays.copyOfRange(all, at, at + count)), count, below(end));
    }
    static Object[] pair(Function<char[], byte[]> form) { char[] a = chars(length()); return of(perhapsNull(form.apply(a)), perhapsNull(form.apply(almost(a)))); }

    static void text() throws Throwable {
        String narrow = "java.lang.StringLatin1", wide = "java.lang.StringUTF16", coding = "java.lang.StringCoding";
        direct(narrow, "equals([B[B)", () -> pair(Cases::latin1));
        direct("java.util.Arrays", "equals([B[B)", () -> pair(Cases::latin1));
        direct(narrow, "compareTo([B[B)", () -> pair(Cases::latin1));
        direct(wide, "compareTo([B[B)", () -> pair(Cases::utf16));
        direct(narrow, "indexOfChar(", () -> { int n = length(); return of(latin1(chars(n)), any(99, 0, 0x80, 0xff, 0x161, -1), perhapsBad(below(n + 1)), perhapsBad(n)); });
        direct(wide, "indexOfChar(", () -> { int n = length(); return of(utf16(chars(n)), any(99, 0, 0x8061, 0xffff, 0x10061), below(n + 1), n); });
        direct(narrow, "indexOf([BI[BII)", () -> search(Cases::latin1, Cases::latin1));
        direct(wide, "indexOfUnsafe(", () -> search(Cases::utf16, Cases::utf16));
        direct(wide, "indexOfLatin1Unsafe(", () -> search(Cases::utf16, Cases::latin1));
        direct(narrow, "inflate([BI[CII)", () -> conversion(true, Cases::latin1, char[]::new));
        direct(narrow, "inflate([BI[BII)", () -> conversion(true, Cases::latin1, n -> new byte[2 * n]));
        direct(wide, "compress([CI[BII)", () -> conversion(true, c -> c, byte[]::new));
        direct(wide, "compress([BI[BII)", () -> conversion(true, Cases::utf16, byte[]::new));
        direct(coding, "implEncodeISOArray(", () -> conversion(false, Cases::utf16, byte[]::new));
        direct(coding, "implEncodeAsciiArray(", () -> conversion(true, c -> c, byte[]::new));
        direct("sun.nio.cs.ISO_8859_1$Encoder", "implEncodeISOArray(", () -> conversion(true, c -> c, byte[]::new));
        direct(coding, "countPositives(", () -> { int n = length(), at = below(n + 1); return of(latin1(chars(n)), perhapsBad(at), perhapsBad(n - at)); });
        direct(wide, "getChar(", () -> of(utf16(chars(9)), below(9)));
        direct(wide, "putChar(", () -> of(new byte[18], below(9), below(0x10000)));

        direct("java.util.Base64$Encoder", "encodeBlock(", () -> {
            int n = length() / 3, at = below(5), to = below(5);
            return of(Base64.getEncoder(), bytes(at + 3 * n + below(2)), perhapsBad(at), at + 3 * n, new byte[to + 4 * n + below(2) * 40], perhapsBad(to), below(2) == 0);
        });
        // A block may be decoded in part, so its caller is what must agree.
        run("java/util/Base64$Decoder decodeBlock ([BII[BIZZ)I", 2 * CALLS, () -> {
            int kind = below(3);
            byte[] text = List.of(Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()).get(kind).encode(bytes(length() % 200)), out = new byte[text.length];
            if (text.length > 0 && call > CALLS) text[below(text.length)] = (byte) call;
            try {
                return of(List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()).get(kind).decode(text, out), out);
            } catch (IllegalArgumentException e) { return of(e.getMessage(), out); }
        });
    }

    static void arrays() throws Throwable {
        direct("java.lang.System", "arraycopy(", () -> {
            Class<?> element = any(byte.class, char.class, int.class, long.class, String.class, Object.class);
            int n = length() % 150, count = below(n + 1);
            Object from = array(element, n), to = below(2) == 0 ? from : odd() ? any(new Integer[n], new short[n], "s", null) : array(element, n);
            return of(from, perhapsBad(below(n - count + 1)), to, perhapsBad(below(n - count + 1)), perhapsBad(count));
        });
        direct("java.util.Arrays", "fill([Ljava/lang/Object;L", () -> of(perhapsNull(below(2) == 0 ? new String[length()] : new Object[length()]), odd() ? thing() : "s"));
        direct("java.util.Arrays", "copyOf([Ljava/lang/Object;IL", () -> of(array(String.class, below(9)), below(12) - 1, odd() ? Integer[].class : Object[].class));
        direct("java.util.Arrays", "copyOfRange([Ljava/lang/Object;IIL", () -> of(array(String.class, 9), below(12) - 1, below(14), odd() ? Integer[].class : String[].class));
        direct("java.lang.reflect.Array", "getLength(", () -> of(odd() ? thing() : new long[below(9)]));
        direct("java.lang.reflect.Array", "newArray(", () -> of(odd() ? any(void.class, null) : type(), below(9) - 1));
        direct("jdk.internal.util.Preconditions", "checkIndex(II", () -> of(perhapsBad(below(9)), perhapsBad(9), null));
        direct("jdk.internal.util.Preconditions", "checkIndex(JJ", () -> of(number(long.class), number(long.class), null));
        direct("jdk.internal.util.ArraysSupport", "vectorizedHashCode(", () -> {
            int kind = below(6), n = length() % 150, at = below(n + 1);
            Object array = kind == 5 ? utf16(chars(n)) : array(List.of(byte.class, char.class, byte.class, short.class, int.class).get(kind), n);
            return of(array, at, n - at, (int) bits(), new int[] {4, 5, 8, 9, 10, 5}[kind]);
        });
        direct("jdk.internal.util.ArraysSupport", "vectorizedMismatch(", () -> {
            int shift = below(4), n = length() % 150 + 8;
            byte[] a = bytes((n << shift) + 1), b = Arrays.copyOfRange(a, 1, a.length);
            if (below(3) > 0) b[below(b.length)] ^= 0x80;
            return of(a, base(byte[].class) + 1, b, base(byte[].class), n, shift);
        }, (given, result) -> { // it may leave a tail to its caller
            byte[] a = (byte[]) given[0], b = (byte[]) given[2];
            int found = (int) result, shift = (int) given[5];
            for (int i = (int) given[4] - ~found << shift; found < 0 && i < b.length; i++) if (a[i + 1] != b[i]) found = i >> shift;
            return Math.max(found, -1);
        });
    }

    static final String UNSAFE = "jdk.internal.misc.Unsafe";
    static Object unsafe;
    static long base(Class<?> array) {
        try { return (long) unsafe.getClass().getMethod("arrayBaseOffset", Class.class).invoke(unsafe, array); } catch (Exception e) { throw new AssertionError(e); }
    }

    static void unsafe() throws Throwable {
        for (Method m : methodsOf(unsafe.getClass())) {
            Class<?>[] types = m.getParameterTypes();
            if (!m.getName().matches("(get|put|compareAnd|weakCompareAnd).*") || !descriptor(m).startsWith("(Ljava/lang/Object;J")
                    || !Arrays.toString(m.getAnnotations()).contains("IntrinsicCandidate")) continue;
            Class<?> element = types.length > 2 ? types[2] : m.getReturnType();
            long offset = base(element.arrayType()) + (int) unsafe.getClass().getMethod("arrayIndexScale", Class.class).invoke(unsafe, element.arrayType());
            direct(m, CALLS / 3, () -> {
                Object array = array(element, 3);
                return Arrays.copyOf(of(unsafe, array, offset, below(2) == 0 ? Array.get(array, 1) : number(element), number(element)), types.length + 1);
            }, (given, result) -> of(given[1], result));
        }
        for (String fence : List.of("loadFence(", "storeFence(", "storeStoreFence(", "fullFence(")) direct(UNSAFE, fence, () -> of(unsafe));
        direct(UNSAFE, "copyMemory0(", () -> { int n = length(); byte[] a = bytes(n + 40); return of(unsafe, a, base(byte[].class) + below(40), any(a, bytes(n + 40)), base(byte[].class) + below(40), (long) n); }, (given, result) -> given[3]);
        direct(UNSAFE, "setMemory0(", () -> { int n = length(); return of(unsafe, new byte[n + 9], base(byte[].class) + below(9), (long) n, (byte) bits()); }, (given, result) -> given[1]);
        direct(UNSAFE, "allocateInstance(", () -> of(unsafe, odd() ? any(List.class, Number.class, int.class, int[].class) : Caller.class));
        direct(UNSAFE, "allocateUninitializedArray0(", () -> of(unsafe, any(byte.class, long.class), below(9)), (given, result) -> of(result.getClass(), Array.getLength(result)));
    }

    static final class Sheep implements Cloneable {
        int legs = below(9);
        Object twin() throws Exception { return ((Sheep) clone()).legs; }
    }
    static final ScopedValue<Integer> SCOPED = ScopedValue.newInstance();

    static void objects() throws Throwable {
        direct("java.lang.Object", "getClass(", () -> of(thing()));
        direct("java.lang.Object", "hashCode(", () -> of(any(new Object(), new int[0])), (given, result) -> (int) result == System.identityHashCode(given[0]));
        direct("java.lang.System", "identityHashCode(", () -> of(any(new Object(), null)), (given, result) -> (int) result == Objects.hashCode(given[0]));
        direct("java.lang.System", "nanoTime(", () -> of(System.nanoTime()), (given, result) -> (long) given[0] <= (long) result && (long) result <= System.nanoTime());
        direct("java.lang.System", "currentTimeMillis(", () -> of(), (given, result) -> Math.abs((long) result - java.time.Instant.now().toEpochMilli()) < 60_000);
        for (String wake : List.of("notify(", "notifyAll(")) direct("java.lang.Object", wake, () -> of(thing()));
        run("java/lang/Object clone ()Ljava/lang/Object; <init>", CALLS, () -> of(new Sheep().twin(), ints(length()).clone(), new String[] {"a"}.clone()));
        direct("java.lang.Class", "isInstance(", () -> of(type(), thing()));
        direct("java.lang.Class", "cast(", () -> of(type(), thing()));
        direct("java.lang.Class", "isAssignableFrom(", () -> of(type(), perhapsNull(type())));
        for (String query : List.of("getSuperclass(", "isHidden(")) direct("java.lang.Class", query, () -> of(odd() ? ((Runnable) () -> {}).getClass() : type()));
        for (String query : List.of("currentThread(", "currentCarrierThread(")) direct("java.lang.Thread", query, () -> of(), (given, result) -> ((Thread) result).getName());
        run("scopedValueCache setScopedValueCache", CALLS, () -> ScopedValue.where(SCOPED, call).call(() -> SCOPED.get() + SCOPED.get()));
        direct("java.lang.Thread", "onSpinWait(", () -> of());
        run("setCurrentThread pin unpin", CALLS, () -> {
            var task = new java.util.concurrent.FutureTask<>(() -> { Thread.yield(); return Thread.currentThread().getName(); });
            Thread.ofVirtual().name("v" + call).start(task);
            return task.get();
        });
        run("getCallerClass", CALLS, () -> java.lang.invoke.MethodHandles.lookup().lookupClass());
        direct("java.lang.ref.Reference", "get(", () -> { Object o = thing(); return of(new WeakReference<>(o), o); });
        direct("java.lang.ref.Reference", "refersTo0(", () -> of(new WeakReference<>(any("a", null)), any("a", "b", null)));
        direct("java.lang.ref.Reference", "reachabilityFence(", () -> of(thing()));
        direct("java.lang.invoke.MethodHandleImpl", "profileBoolean(", () -> of(below(2) == 0, new int[2]), (given, result) -> result);
        direct("java.lang.invoke.MethodHandleImpl", "isCompileConstant(", () -> of(thing()));
    }

    static BigInteger big(int bytes) { return new BigInteger(1, bytes(1 + below(bytes))); }

    /** The methods that are Go in every tier trust their arguments, so they are called as the JDK calls them. */
    static void bulk() throws Throwable {
        direct("java.util.zip.CRC32", "update(II)", () -> of((int) bits(), (int) bits()));
        direct("java.util.zip.Adler32", "updateBytes(", () -> { int n = any(length(), length(), 9000), at = below(9); return of(below(65521) << 16 | 65520 - below(2) * below(65521), bytes(n + at), at, n); }, (given, result) -> result);
        direct("java.math.BigInteger", "implMultiplyToLen(", () -> { int m = 1 + below(16), n = 1 + below(20); return of(ints(m + 1), m, ints(n), n, ints(m + n + below(2))); });
        direct("java.util.zip.Adler32", "update(II)", () -> of(65520 - below(any(2, 65521)) << 16 | 65520 - below(any(300, 65521)), (int) bits()));
        run("implSquareToLen oddModPow", 60, () -> of(big(300).pow(2), big(90).shiftRight(below(9) * 8).modPow(big(any(1, 12)), big(any(1, 8, 32, 70)).setBit(below(2)))));
        run("divideOneWord", 2 * CALLS, () -> big(60).divideAndRemainder(big(4).max(BigInteger.ONE)));
        run("sort partition", 40, () -> {
            int n = any(length() % 200, 1500), spread = any(3, 1000, Integer.MAX_VALUE), from = below(n + 1) / 4;
            int[] a = new int[n]; long[] b = new long[n]; float[] c = new float[n]; double[] d = new double[n];
            for (int i = 0; i < n; i++) { b[i] = (long) (a[i] = (int) bits() % spread) * spread; c[i] = (float) (d[i] = i % 50 == 0 ? REALS[below(REALS.length)] : a[i]); }
            Arrays.sort(a, from, n); Arrays.sort(b); Arrays.sort(c); Arrays.sort(d, 0, n - from);
            return of(a, b, c, d);
        });
        run("long sorts of ints", 6, () -> {
            int[] a = ints(any(5000, 70_000));
            int shift = below(31);
            for (int i = 0; i < a.length; i++) a[i] = call % 2 == 0 ? a[i] >> i % 32 : (a[i] ^ i) >> shift;
            if (call < 4) Arrays.sort(a); else Arrays.parallelSort(a);
            return a;
        });
        run("implCompress0 implCompressMultiBlock0", 60, () -> {
            MessageDigest m = MessageDigest.getInstance(any("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256"));
            for (int i = below(4); i > 0; i--) { int at = below(5), n = length() % 200 * 3; m.update(bytes(at + n), at, n); }
            return m.digest();
        });
        run("implCrypt processBlocks", 40, () -> {
            boolean counts = below(2) == 0;
            Cipher c = Cipher.getInstance(counts ? "AES/CTR/NoPadding" : "AES/GCM/NoPadding");
            c.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(any(16, 24, 32)), "AES"), counts ? new IvParameterSpec(bytes(16)) : new GCMParameterSpec(128, bytes(12)));
            byte[] data = bytes(700);
            int first = length() % 200, written = c.update(data, 40, first, data, any(37, 40, 45));
            return of(c.doFinal(data, 300, length() % 200 * 2), written, data);
        });
        run("implEncrypt implDecrypt implECBEncrypt implECBDecrypt", 40, () -> {
            String algorithm = any("AES", "AES", "DESede", "Blowfish", "RC2"), mode = any("CBC", "ECB");
            Cipher c = Cipher.getInstance(algorithm + "/" + mode + "/NoPadding");
            var first = mode.equals("ECB") ? null : new IvParameterSpec(bytes(c.getBlockSize()));
            c.init(any(Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE), new SecretKeySpec(bytes(24), algorithm), first);
            byte[] data = bytes(700);
            return of(c.update(data, 40, 16 * below(12), data, any(3, 37, 40, 45)), c.doFinal(data, 300, 16 * below(20)), data);
        });
        run("com/sun/crypto/provider/ChaCha20Cipher implChaCha20Block ([I[B)I", 40, () -> { // it may make several blocks
            Cipher c = Cipher.getInstance("ChaCha20");
            c.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(bytes(32), "ChaCha20"), new ChaCha20ParameterSpec(bytes(12), any(0, 1, Integer.MAX_VALUE - 2)));
            return of(c.update(new byte[length() * 3 + 1]), c.doFinal(new byte[1500]));
        });
        run("updateBytes updateDirectByteBuffer", 60, () -> {
            CRC32C sum = new CRC32C();
            int n = length(), at = below(9);
            sum.update(bytes(n + at), at, n);
            sum.update(ByteBuffer.allocateDirect(n + at).put(bytes(n + at)).position(at));
            return sum.getValue();
        });
    }

    public static void main(String[] names) throws Throwable {
        Field lookup = Lookup.class.getDeclaredField("IMPL_LOOKUP");
        lookup.setAccessible(true);
        trusted = (Lookup) lookup.get(null);
        unsafe = Class.forName(UNSAFE).getMethod("getUnsafe").invoke(null);
        numbers(Set.of(names));
        text();
        arrays();
        unsafe();
        objects();
        bulk();
    }
}
