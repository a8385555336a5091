import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.Security;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import javax.crypto.Cipher;

/** Uses what a runtime has beside its classes, and says what it knows of the machine. */
public class Library {
    static final Path HOME = Path.of(System.getProperty("java.home"));

    static String use() throws Exception {
        var trust = javax.net.ssl.TrustManagerFactory.getInstance("PKIX");
        trust.init((java.security.KeyStore) null);
        var anchors = ((javax.net.ssl.X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers();
        return String.join(" ",
            Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo")).toLocalTime().toString(),
            Security.getProperty("keystore.type"),
            "" + Cipher.getMaxAllowedKeyLength("AES"),
            "" + (anchors.length > 0),
            "" + Files.exists(Path.of(java.net.URI.create("jrt:/java.base/java/lang/Object.class"))));
    }

    /** Returns the size of each file, once all the ways of finding it agree. */
    static Map<String, Long> sizes() throws IOException {
        var sizes = new TreeMap<String, Long>();
        try (var all = Files.walk(HOME, FileVisitOption.FOLLOW_LINKS)) {
            for (Path path : all.filter(Files::isRegularFile).toList()) {
                try (var channel = FileChannel.open(path); var in = new FileInputStream(path.toFile())) {
                    long size = Files.size(path);
                    if (size != path.toFile().length() || size != in.available()
                        || size != channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()).remaining()
                        || !path.equals(path.toRealPath()) || !Files.isReadable(path) || Files.isWritable(path)
                        || !List.of(path.getParent().toFile().list()).contains(path.getFileName().toString())) {
                        throw new IOException("they differ on " + path);
                    }
                    sizes.put(HOME.relativize(path).toString(), size);
                }
            }
        }
        return sizes;
    }

    static byte[] readFolder() throws IOException { return Files.readAllBytes(HOME); }

    static void overwrite() throws IOException { Files.writeString(HOME.resolve("release"), ""); }

    static String machine() throws Exception {
        System.out.print("é");
        System.err.print("é");
        String name;
        try {
            name = Path.of("é").toUri().getRawPath();
        } catch (InvalidPathException e) {
            name = e.getReason();
        }
        String library;
        try {
            System.loadLibrary("absent");
            library = "loaded";
        } catch (UnsatisfiedLinkError e) {
            library = e.getMessage();
        }
        return String.join("\n", new TreeMap<>(System.getProperties()).toString().replace(", ", "\n"), name, library,
            Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT),
            String.format("%,.1f %tB", 1234.5, LocalDate.EPOCH), "" + Calendar.getInstance().getFirstDayOfWeek(),
            "" + ForkJoinPool.getCommonPoolParallelism());
    }
}
