import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.function.Consumer;

/** Touching a page that a mapped file has lost throws InternalError, in cold code and in hot. */
public class ShrunkMapping {
    static final int SIZE = 1 << 17, FAR = SIZE - 4096;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static final int[] TABLE = new int[256];
    static long sink;

    /** The error may come a little after the access, so this gives it time. */
    static String attempt(Consumer<MappedByteBuffer> access, MappedByteBuffer buffer) throws Exception {
        try {
            access.accept(buffer);
            for (int i = 0; i < 3; i++) Thread.sleep(1);
            return "no error";
        } catch (InternalError e) {
            return e.getMessage();
        }
    }

    public static void main(String[] args) throws Exception {
        var accesses = new LinkedHashMap<String, Consumer<MappedByteBuffer>>();
        accesses.put("get", b -> sink += TABLE[b.get(FAR) & 0xff]);
        accesses.put("getShort", b -> sink += b.getShort(FAR));
        accesses.put("getLong", b -> sink += b.getLong(FAR));
        accesses.put("getDouble", b -> sink += (long) b.getDouble(FAR));
        accesses.put("put", b -> b.put(FAR, (byte) 1));
        accesses.put("putChar", b -> b.putChar(FAR, 'x'));
        accesses.put("putInt", b -> b.putInt(FAR, 0x12345678));
        accesses.put("loop", b -> {
            for (int i = FAR; i < FAR + 64; i += 4) sink += b.getInt(i);
        });
        accesses.put("volatile", b -> INTS.setVolatile(b, FAR, (int) INTS.getVolatile(b, FAR) + 1));
        accesses.put("compareAndSet", b -> sink += INTS.compareAndSet(b, FAR, 0, 1) ? 1 : 0);
        accesses.put("getAndAdd", b -> sink += (int) INTS.getAndAdd(b, FAR, 1));
        accesses.put("copy out", b -> b.get(FAR, new byte[300]));
        accesses.put("copy in", b -> b.put(FAR, new byte[300]));
        accesses.put("copy swapped", b -> b.asIntBuffer().get(FAR / 4, new int[100]));

        Path path = Files.createTempFile("shrunk", null);
        try (var file = new RandomAccessFile(path.toFile(), "rw")) {
            MappedByteBuffer buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            for (var entry : accesses.entrySet()) {
                var access = entry.getValue();
                // HotSpot survives an atomic access only in compiled code.
                for (int warmUp : entry.getKey().contains("And") ? new int[] {200_000} : new int[] {1, 500, 20_000}) {
                    file.setLength(SIZE);
                    for (int i = 0; i < warmUp; i++) access.accept(buffer);
                    file.setLength(1);
                    System.out.println(entry.getKey() + ": " + attempt(access, buffer));
                }
            }
            file.setLength(SIZE);
            System.out.println("grown again: " + attempt(b -> b.putInt(FAR, 7), buffer) + ", " + buffer.getInt(FAR));
        } finally {
            Files.delete(path);
        }
    }
}
