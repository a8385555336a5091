// Covers sun.misc.Unsafe on fields, statics, arrays and native memory, and the closing of shared arenas.
// flags: --sun-misc-unsafe-memory-access=allow
import java.lang.foreign.*;
import java.lang.reflect.Field;
import java.nio.*;
import java.util.Arrays;
import sun.misc.Unsafe;

@SuppressWarnings("removal")
public class UnsafeMemory {
    static class Holder { static long wide = 5; static Object shared = "old"; static byte small = 1; byte b = 1; boolean z; char c; double d; Object o; }

    // Optimised code checks the arena once, before the loop.
    static long sum(MemorySegment segment, int n) { long sum = 0; for (int i = 0; i < n; i++) sum += segment.get(ValueLayout.JAVA_LONG, i * 8L & 0xFFFF8); return sum; }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe u = (Unsafe) instance.get(null);
        Holder h = (Holder) u.allocateInstance(Holder.class);
        System.out.println("unconstructed " + h.b);
        u.putByteVolatile(h, u.objectFieldOffset(Holder.class.getDeclaredField("b")), (byte) -3);
        u.putBoolean(h, u.objectFieldOffset(Holder.class.getDeclaredField("z")), true);
        u.putCharVolatile(h, u.objectFieldOffset(Holder.class.getDeclaredField("c")), '\uffff');
        u.putDoubleVolatile(h, u.objectFieldOffset(Holder.class.getDeclaredField("d")), -0.5);
        System.gc();
        long o = u.objectFieldOffset(Holder.class.getDeclaredField("o"));
        System.out.println(u.compareAndSwapObject(h, o, "wrong", "no") + " " + u.compareAndSwapObject(h, o, null, new StringBuilder("young")));

        Field wide = Holder.class.getDeclaredField("wide"), shared = Holder.class.getDeclaredField("shared"), small = Holder.class.getDeclaredField("small");
        System.out.println(u.getAndAddLong(u.staticFieldBase(wide), u.staticFieldOffset(wide), 1L << 40) + " " + u.getByte(u.staticFieldBase(small), u.staticFieldOffset(small)));
        System.out.println(u.getAndSetObject(u.staticFieldBase(shared), u.staticFieldOffset(shared), new StringBuilder("new")));
        byte[][] churn = new byte[8][];
        for (int i = 0; i < 4000; i++) churn[i & 7] = new byte[16384];
        System.out.println(h.b + " " + h.z + " " + (int) h.c + " " + h.d + " " + h.o + " " + Holder.wide + " " + Holder.shared);

        long block = u.allocateMemory(16);
        u.setMemory(block, 16, (byte) 7);
        u.putLong(block + 3, 0x0102030405060708L);
        block = u.reallocateMemory(block, 1 << 20);
        u.copyMemory(block, block + 1, 12);
        byte[] copy = new byte[16];
        u.copyMemory(null, block, copy, Unsafe.ARRAY_BYTE_BASE_OFFSET, 16);
        u.freeMemory(block);
        System.out.println(Arrays.toString(copy) + " " + u.arrayIndexScale(long[].class) + " " + u.arrayIndexScale(char[].class));
        try { u.allocateMemory(1L << 60); } catch (OutOfMemoryError e) { System.out.println("no memory"); }
        for (Class<?> c : new Class<?>[] {Runnable.class, int.class, int[].class, Number.class})
            try { u.allocateInstance(c); } catch (InstantiationException e) { System.out.println("cannot allocate " + c); }

        ByteBuffer direct = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        direct.asLongBuffer().put(new long[] {1, 2, 3, 4, 5, 6, 7, 8});
        int[] ints = new int[16];
        short[] shorts = new short[32];
        direct.asIntBuffer().get(ints);
        direct.asShortBuffer().get(shorts);
        System.out.println(Arrays.toString(ints) + " " + shorts[3] + " " + shorts[31]);

        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(1 << 20);
        for (int i = 0; i < 6000; i++) sum(segment, 20);
        Thread reader = new Thread(() -> {
            try { while (true) sum(segment, Integer.MAX_VALUE); } catch (IllegalStateException e) { System.out.println(e.getMessage()); }
        });
        reader.start();
        Thread.sleep(100);
        arena.close();
        reader.join();
    }
}
