import java.util.ArrayList;
import java.util.List;

/** Never-ending work that allocates, throws, contends for locks and calls Go, to be cancelled at any point. */
public class Busy {
    static final Object MONITOR = new Object();
    static int inside;

    static native int echo(int n);

    static synchronized int count(List<String> words) { return words.size(); }

    static void work(int seed) {
        List<String> words = new ArrayList<>();
        for (int i = seed; ; i++) {
            try {
                synchronized (MONITOR) {
                    inside = i;
                    words.add(Integer.toString(i));
                    if (inside != i) throw new AssertionError("two threads hold the monitor");
                }
                if (count(words) > 500) words = new ArrayList<>();
                if (echo(i) != i) throw new AssertionError("wrong echo");
                if (i % 64 == 0) Integer.parseInt("x");
            } catch (NumberFormatException expected) {
                words.add(expected.getMessage());
            }
        }
    }

    static int finish() { synchronized (MONITOR) { return count(List.of("free")); } }
}
