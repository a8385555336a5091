import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;

/** Native memory that has been freed serves other sizes, or goes back to the system. */
public class NativeMemory {
    public static void main(String[] args) throws Exception {
        long before = residentMegabytes();
        for (int size = 1024; size <= 4 << 20; size += size / 2) allocateAndFree(size, 20 << 20);
        System.out.println("after batches of many sizes: " + (residentMegabytes() - before < 150));
        allocateAndFree(1 << 20, 300 << 20);
        System.out.println("after one large batch: " + (residentMegabytes() - before < 150));
    }

    static void allocateAndFree(int size, int total) {
        try (Arena arena = Arena.ofConfined()) {
            for (int done = 0; done < total; done += size) arena.allocate(size);
        }
    }

    static long residentMegabytes() throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmRSS")).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }
}
