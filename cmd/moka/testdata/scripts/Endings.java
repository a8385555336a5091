import java.util.ArrayList;

/** Ends in the way that its first argument names. */
public class Endings {
    static int recurse(int n) { return recurse(n + 1) + 1; }

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        switch (args[0]) {
            case "exit" -> System.exit(259);
            case "halt" -> Runtime.getRuntime().halt(7);
            case "throw" -> throw new IllegalStateException("outer", new Error("inner"));
            case "other" -> new Thread(() -> { throw new Error("elsewhere"); }).start();
            case "outlive" -> {
                Thread.ofPlatform().daemon().start(() -> pause(600_000));
                new Thread(() -> { pause(100); System.out.println("last"); }).start();
            }
            case "overflow" -> recurse(0);
            case "fill" -> {
                var kept = new ArrayList<long[]>();
                while (true) kept.add(new long[10_000]);
            }
            case "signal" -> {
                new ProcessBuilder("sh", "-c", "kill -" + args[1] + " " + ProcessHandle.current().pid()).start().waitFor();
                pause(600_000);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
