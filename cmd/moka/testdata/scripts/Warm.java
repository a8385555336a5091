import java.nio.file.Files;
import java.nio.file.Path;

/** Has one warm method, and writes a file if it is asked to. */
public class Warm {
    static final String SECRET = System.getProperty("secret", "");

    static long step(long sum, int i) {
        return SECRET.length() > 100 ? 0 : sum + i;
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 60_000; i++) {
            sum = step(sum, i);
        }
        System.out.println("sum " + sum);
        if (args.length == 2 && args[0].equals("write")) {
            Files.writeString(Path.of(args[1]), "written\n");
        }
    }
}
