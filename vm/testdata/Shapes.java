import java.io.*;
import java.util.*;
import java.util.stream.*;

/** Records, enums, collections, streams and arrays that are written to, for the conversions. */
public class Shapes {
    public enum Size { SMALL, LARGE {} }

    public record Line(String sku, long cents) {}

    public record Order(int id, Size size, List<Line> lines, Map<String, List<Long>> stock, String note) {}

    public record Link(Link next) {}

    public record Checked(int n) {
        public Checked {
            try {
                consult();
            } catch (RuntimeException ignored) {
            }
        }
    }

    public record Tagged(Object tag) {}

    static native byte[] consult();

    public static void fill(Checked with, int[] numbers) { Arrays.fill(numbers, with.n()); }
    public static Map<Tagged, String> tagged() { return Map.of(new Tagged(new byte[1]), ""); }

    public static void rotate(List<String> list) {
        list.add(list.getFirst());
        list.removeFirst();
    }

    public static void writeFirst(byte[] bytes, Runnable meanwhile) {
        bytes[0] = 1;
        meanwhile.run();
    }

    public static volatile int closed;

    public static Order order(Order order) { return order; }
    public static Link link(Link link) { return link; }
    public static long total(List<Line> lines) { return lines.stream().mapToLong(Line::cents).sum(); }
    public static String sizes(Set<? extends Size> sizes) { return sizes.stream().map(Size::ordinal).toList().toString(); }
    public static String lookUp(Map<Long, String> names) { return names.get(5L); }

    public static void fillAndFail(int[] numbers) {
        Arrays.fill(numbers, 7);
        throw new IllegalStateException("filled");
    }

    public static void scribble(byte[][] rows, String[] names) {
        rows[0][0] = 1;
        rows[1] = new byte[] {2, 3};
        names[1] = "new";
    }

    public static void increment(byte[] from, byte[] to) {
        for (int i = 0; i < from.length; i++) to[i] = (byte) (from[i] + 1);
    }

    public static Stream<Integer> naturals() { return Stream.iterate(0, n -> n + 1).onClose(() -> closed++); }

    public static long copy(InputStream in, OutputStream out) throws IOException {
        out.write(in.read());
        return 1 + in.transferTo(out);
    }

    public static String firstLine(Reader in) throws IOException { return new BufferedReader(in).readLine(); }
}
