// Covers a bad argument to a reflective call being an IllegalArgumentException however often it happens,
// and an array that is too long being an error although nothing uses it.
import java.lang.reflect.*;
import java.util.TreeSet;

public class HotBadArguments {
    public HotBadArguments(char initial) { }
    public static long twice(long x) { return 2 * x; }
    public static int length(String text) { return text.length(); }

    interface Attempt { void run() throws Exception; }

    static void repeat(String name, Attempt attempt) throws Exception {
        var outcomes = new TreeSet<String>();
        for (int i = 0; i < 12_000; i++) {
            try {
                attempt.run();
                outcomes.add("no exception");
            } catch (IllegalArgumentException | InvocationTargetException e) {
                outcomes.add(e.getClass().getSimpleName());
            }
        }
        System.out.println(name + ": " + outcomes);
    }

    static boolean fits(int length) {
        try {
            long[] unused = new long[length];
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    public static void main(String[] args) throws Exception {
        Method twice = HotBadArguments.class.getMethod("twice", long.class);
        Method length = HotBadArguments.class.getMethod("length", String.class);
        Constructor<?> constructor = HotBadArguments.class.getConstructor(char.class);
        repeat("null for a long", () -> twice.invoke(null, (Object) null));
        repeat("text for a long", () -> twice.invoke(null, "four"));
        repeat("null for a char", () -> constructor.newInstance((Object) null));
        repeat("a number for text", () -> length.invoke(null, 4));
        repeat("null that the method trips over", () -> length.invoke(null, (Object) null));

        System.out.println("the longest array fits: " + fits(Integer.MAX_VALUE));
        for (int i = 0; i < 30_000; i++) fits(i & 7);
        System.out.println("once hot: " + fits(Integer.MAX_VALUE));
    }
}
