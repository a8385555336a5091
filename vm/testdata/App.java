import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;

/** A program, and the accidents that it can have. */
public class App {
    public static void main(String[] args) throws Exception {
        if (args[0].equals("exit")) System.exit(7);
        if (args[0].equals("throw")) throw new IllegalStateException("thrown");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        System.out.println(String.join(" ", IO.readln(), System.getProperty("colour"), System.getenv("SHAPE"), Files.readString(Path.of(args[0]))));
    }

    static int recurse(int n) { return recurse(n + 1) + 1; }

    static void fill() {
        var kept = new ArrayList<long[]>();
        while (true) kept.add(new long[10_000]);
    }

    /** Leaves a thread asleep, one spinning and a file open. */
    static void litter() throws Exception {
        var file = new java.io.FileInputStream(System.getProperty("java.home") + "/release");
        new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(file); }).start();
        new Thread(() -> { while (true) {} }).start();
    }
}
