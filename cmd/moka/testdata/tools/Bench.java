import java.nio.file.Files;
import java.nio.file.Path;

/** Benchmarks for the tools. The tests name lines of this file. */
public class Bench {
    static int round;

    static long sumTo(int n) {
        long sum = 0;
        for (int i = 1; i <= n; i++) sum += i * (long) i % 11;
        return sum;
    }

    static long climbs() {
        long total = 0;
        for (int i = 0; i < 10; i++) total += sumTo(200);
        return total;
    }

    static int rare() {
        int sum = 0;
        for (int i = 0; i < 2000; i++) {
            if (round == 900) sum--; // </script><script>console.error("injected")</script>
            sum += i % 3;
        }
        round++;
        return sum;
    }

    /** Only the first process to get here goes on. */
    static boolean isLaterFork() throws Exception { return round++ == 0 && !new java.io.File("first").createNewFile(); }

    static void throwsLater() throws Exception {
        if (isLaterFork()) throw new IllegalStateException("out of coffee");
    }

    /** Interrupts the tool, as Ctrl-C would. */
    static void interruptsLater() throws Exception {
        if (!isLaterFork()) return;
        String tool = Files.readString(Path.of("/proc/self/stat")).replaceAll(".*\\) . (\\d+) (?s).*", "$1");
        new ProcessBuilder("sh", "-c", "kill -INT " + tool).start();
        Thread.sleep(600_000);
    }

    static void exits() { System.exit(0); }
    static boolean flag() { return round++ % 2 == 0; }
    static float ratio() { return round++ / 3f; }
    private static String text() { return Integer.toString(round++); }
    static int takes(int argument) { return argument; }

    /** Prints made-up timings, so that their class is known, around real work. */
    public static void main(String[] args) throws Exception {
        if (args.length > 0) interruptsLater();
        for (int i = 0; i < 1000; i++) {
            rare();
            System.out.print(i + "\t");
            System.out.println(i < 50 ? 90_000 + i % 7 : 10_000 + i % 13);
        }
    }
}
