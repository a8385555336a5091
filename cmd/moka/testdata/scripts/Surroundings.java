import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;

/** Prints all that a program inherits from its run. "mapped" asks for the snapshot in use, and "random" for what must differ between runs. */
public class Surroundings {
    public static void main(String[] args) throws Exception {
        if (List.of(args).contains("mapped")) {
            Files.lines(Path.of("/proc/self/maps")).filter(line -> line.contains(".snapshot")).forEach(System.out::println);
            return;
        }
        if (args.length > 0) {
            System.out.println(Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20) + " " + Math.random());
            return;
        }
        new TreeMap<>(System.getProperties()).forEach((key, value) -> System.out.println(key + "=" + value));
        System.out.println(new File("f").getAbsolutePath() + " " + Path.of("p").toAbsolutePath() + " " + Path.of(".").toRealPath());
        System.out.printf("%s %s %,.2f %s%n", Locale.getDefault(), TimeZone.getDefault().getID(), 1234.5, System.getenv("GREETING"));
        System.out.println(Runtime.getRuntime().availableProcessors() + " " + Runtime.getRuntime().maxMemory() + " " + System.out.charset());
        System.out.println(Surroundings.class.desiredAssertionStatus() + " " + Surroundings.class.getResource("/note.txt"));
        System.out.println(Thread.currentThread() + " " + new Thread().getName() + " " + ClassLoader.getSystemClassLoader().getDefinedPackages().length);
        System.out.println(ClassLoader.getSystemResource("WarmUp.class") + " " + java.nio.ByteBuffer.allocateDirect(40 << 20).capacity());
        Path temporary = Files.createTempFile(null, null);
        System.out.println(temporary.getParent() + " " + Files.deleteIfExists(temporary));
        System.gc();
    }
}
