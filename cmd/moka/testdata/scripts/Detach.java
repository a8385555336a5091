import java.nio.file.*;

/** Closes its output, and lives until whoever reads that has noticed. */
public class Detach {
    public static void main(String[] args) throws Exception {
        System.out.println("ready");
        System.out.close();
        for (int i = 0; i < 2000 && !Files.exists(Path.of("noticed")); i++) Thread.sleep(10);
        System.err.println(Files.exists(Path.of("noticed")));
    }
}
