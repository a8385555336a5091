import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;

/** Makes and drops class loaders whose classes link call sites, throw, and now and then run hot. */
public class Loaders extends ClassLoader {
    public static class Plugin implements IntUnaryOperator {
        static int total;

        public int applyAsInt(int x) {
            if (x % 8 == 0) {
                IntSupplier depth = () -> new Throwable("plugin").getStackTrace().length;
                total += depth.getAsInt();
            }
            return total += x;
        }
    }

    Loaders() { super(null); }

    public static void churn(int count) throws Exception {
        byte[] bytes;
        try (var in = Loaders.class.getResourceAsStream("Loaders$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        for (int i = 0; i < count; i++) {
            var plugin = (IntUnaryOperator) new Loaders().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            plugin.applyAsInt(i);
            for (int k = 0; i % 100 == 0 && k < 1000; k++) plugin.applyAsInt(1);
        }
        System.gc();
    }
}
