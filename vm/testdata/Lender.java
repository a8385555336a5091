import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Passes arrays and lists to Go functions, and takes results of declared types from them. */
public class Lender {
    public record Box<X>(X value, List<X> more) {}

    public record Packet(byte[] body) {}

    public interface Longs extends Supplier<List<Long>> {}

    static native int fill(byte[] bytes);

    static String filled() {
        byte[] bytes = new byte[3];
        try {
            fill(bytes);
        } catch (RuntimeException ignored) {
        }
        return Arrays.toString(bytes);
    }

    static String rows(Consumer<int[][]> change) {
        int[] first = {1};
        int[][] rows = {first, {2}};
        change.accept(rows);
        return Arrays.deepToString(rows) + (rows[1] == first);
    }

    static long longs(Consumer<List<Long>> change, boolean fixed) {
        List<Long> list = fixed ? List.of(2L, 1L) : new LinkedList<>(List.of(2L, 1L));
        change.accept(list);
        return 10 * list.get(0) + list.get(1);
    }

    static byte packet(Consumer<Packet> change) {
        Packet packet = new Packet(new byte[1]);
        change.accept(packet);
        return packet.body()[0];
    }

    static long number(Supplier<Long> supplier) { return supplier.get(); }
    static long first(Longs supplier) { return supplier.get().getFirst(); }
    static int size(UnaryOperator<Shapes.Size> operator) { return operator.apply(Shapes.Size.SMALL).ordinal(); }
    static long box(Box<Long> box) { return box.value() + box.more().getFirst(); }

    static String onThread(Callable<Object> work) throws InterruptedException {
        var task = new FutureTask<>(work);
        new Thread(task, "own").start();
        try {
            return "returned " + task.get();
        } catch (ExecutionException e) {
            return e.getCause().getMessage();
        }
    }

    static void failTwice() throws IOException {
        try (Closeable resource = () -> { throw new IOException("flush failed"); }) {
            throw new IllegalStateException("work failed");
        }
    }

    static void failInACycle() throws Exception {
        Exception outer = new Exception("outer");
        outer.addSuppressed(new Exception("inner", outer));
        throw outer;
    }
}
