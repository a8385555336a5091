import java.nio.file.*;

/** Closes its output, and lives until whoever reads that has noticed. */
public class Detach {
    public static void main(String[] args) throws Exception {
        System.out.println("ready");
        System.out.close();
        while (!Files.exists(Path.of("noticed"))) Thread.sleep(10);
        System.err.println(Files.exists(Path.of("noticed")));
    }
}
