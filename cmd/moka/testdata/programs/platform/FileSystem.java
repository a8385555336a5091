// Covers java.io.File and its streams, file attributes, directory streams, the watch service and preferences, with the texts of their errors.
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.*;
import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.prefs.Preferences;

public class FileSystem {
    interface Action { Object run() throws Exception; }

    static Path dir;

    static void show(String name, Action action) {
        Object result;
        try { result = action.run(); } catch (Exception e) { result = e; }
        System.out.println(name + ": " + String.valueOf(result).replace(dir.toString(), "DIR"));
    }

    static File file(String name) { return new File(dir.toFile(), name); }
    static String mode(File f) throws IOException { return PosixFilePermissions.toString(Files.getPosixFilePermissions(f.toPath())); }

    public static void main(String[] args) throws Exception {
        dir = Files.createTempDirectory("fs").toRealPath();
        try {
            files();
            streams();
            attributes();
            directories();
            watching();
            preferences();
        } finally {
            try (var all = Files.walk(dir)) { all.sorted(Comparator.reverseOrder()).forEach(p -> p.toFile().delete()); }
        }
    }

    static void files() throws Exception {
        File f = file("a/b/f");
        show("create in nothing", f::createNewFile);
        show("create", () -> List.of(f.getParentFile().mkdirs(), f.createNewFile(), f.createNewFile(), f.isFile(), f.isDirectory(), file("a").isDirectory()));
        show("missing", () -> List.of(file("x").exists(), file("x").length(), file("x").lastModified(), file("x").delete(), file("x").getTotalSpace(), file("x").list() == null));
        show("time", () -> f.setLastModified(1_234_567_890_123L) + " " + f.lastModified());
        Files.setPosixFilePermissions(f.toPath(), PosixFilePermissions.fromString("rw-rw-r--"));
        show("permissions", () -> f.setExecutable(true) + " " + mode(f) + " " + f.canExecute() + " " + f.setReadable(false, false) + " " + mode(f) + " " + f.setReadOnly() + " " + mode(f));
        show("rename", () -> List.of(f.renameTo(file("a/g")), f.renameTo(file("a/h")), new TreeSet<>(List.of(file("a").list())), file("a").delete()));
        show("space", () -> file("a").getTotalSpace() >= file("a").getFreeSpace() && file("a").getFreeSpace() >= file("a").getUsableSpace());
        Files.createSymbolicLink(dir.resolve("link"), Path.of("a/b"));
        Files.createSymbolicLink(dir.resolve("loop"), Path.of("loop"));
        for (String name : List.of("link/..", "link/no/../such/./file", "a/g/x", "loop", "x".repeat(300))) {
            show("canonical", () -> file(name).getCanonicalPath());
        }
    }

    static void streams() throws Exception {
        File f = file("data");
        byte[] big = new byte[700_001];
        new Random(1).nextBytes(big);
        show("open a directory", () -> new FileInputStream(file("a")));
        show("open below a file", () -> new FileOutputStream(file("a/g/x")));
        try (var out = new FileOutputStream(f)) {
            out.write(big, 1, 700_000);
            out.write(0x1ff);
            out.getFD().sync();
        }
        var in = new FileInputStream(f);
        byte[] copy = new byte[800_000];
        show("one read", () -> in.read(copy, 1, 700_000) + " " + Arrays.equals(big, 1, 700_001, copy, 1, 700_001));
        show("end", () -> List.of(in.available(), in.read(), in.read(), in.read(copy), in.skip(10), in.available(), in.skip(-20), in.available()));
        show("skip before the start", () -> in.skip(-800_000));
        show("bad range", () -> in.read(copy, 799_999, 2));
        show("null buffer", () -> in.read(null, 0, 1));
        in.close();
        show("closed", () -> in.read(copy, 0, 0) + " " + in.getFD().valid());
        show("closed", in::read);
        show("closed", () -> { in.getFD().sync(); return null; });
        try (var random = new RandomAccessFile(f, "rwd")) {
            random.seek(100);
            random.setLength(40);
            random.writeLong(-2);
            random.seek(44);
            show("random", () -> List.of(random.readInt(), random.getFilePointer(), random.length()));
        }
        show("read-only", () -> { try (var random = new RandomAccessFile(f, "r")) { random.write(1); return null; } });
        show("full device", () -> { try (var out = new FileOutputStream("/dev/full")) { out.write(1); return null; } });
        show("file without a length", () -> { try (var status = new FileInputStream("/proc/self/status")) { return new String(status.readAllBytes()).startsWith("Name:"); } });
    }

    static void attributes() throws Exception {
        Path data = dir.resolve("data"), link = Files.createSymbolicLink(dir.resolve("alias"), data);
        FileTime early = FileTime.from(Instant.parse("1999-12-31T23:59:58.123456789Z"));
        Files.getFileAttributeView(link, BasicFileAttributeView.class, NOFOLLOW_LINKS).setTimes(early, early, null);
        show("time of a link", () -> Files.getLastModifiedTime(link, NOFOLLOW_LINKS) + " " + Files.getLastModifiedTime(link).equals(early));
        show("no follow", () -> Files.newInputStream(link, NOFOLLOW_LINKS));
        show("hard link", () -> Files.getAttribute(Files.createLink(dir.resolve("hard"), data), "unix:nlink"));
        show("not a link", () -> Files.readSymbolicLink(data));
        show("real path", () -> dir.resolve("link/../../alias").toRealPath());
        show("real path", () -> dir.resolve("loop").toRealPath());
        var principals = dir.getFileSystem().getUserPrincipalLookupService();
        show("owner", () -> Files.getOwner(Files.setOwner(data, Files.getOwner(data))).equals(Files.getOwner(dir)));
        show("principals", () -> principals.lookupPrincipalByName("root").hashCode() + " " + principals.lookupPrincipalByGroupName("root").hashCode());
        show("principals", () -> principals.lookupPrincipalByName("no such user"));
        Files.setLastModifiedTime(data, early);
        show("copy", () -> Files.getLastModifiedTime(Files.copy(data, dir.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES)) + " " + Files.mismatch(data, dir.resolve("copy")));
        show("copy without a length", () -> Files.size(Files.copy(Path.of("/proc/version"), dir.resolve("version"))) > 0);
        show("store", () -> Files.getFileStore(Path.of("/proc/version")).type() + " " + (Files.getFileStore(dir).getBlockSize() > 0));
        show("user attributes", () -> {
            var view = Files.getFileAttributeView(data, UserDefinedFileAttributeView.class);
            if (!Files.getFileStore(data).supportsFileAttributeView("user")) return true;
            view.write("colour", ByteBuffer.wrap("red".getBytes()));
            boolean stored = view.list().equals(List.of("colour")) && view.size("colour") == 3;
            view.delete("colour");
            return stored && view.list().isEmpty();
        });
    }

    static void directories() throws Exception {
        Path many = Files.createDirectory(dir.resolve("many"));
        for (int i = 0; i < 500; i++) Files.createFile(many.resolve("a rather long name, number " + i));
        show("listing", () -> { try (var names = Files.list(many)) { return names.distinct().count() + " " + many.toFile().list().length; } });
        show("list a file", () -> Files.list(dir.resolve("data")));
        try (var top = (SecureDirectoryStream<Path>) Files.newDirectoryStream(dir); var inner = top.newDirectoryStream(Path.of("a"))) {
            top.move(Path.of("copy"), inner, Path.of("moved"));
            inner.deleteFile(Path.of("g"));
            inner.deleteDirectory(Path.of("b"));
            show("secure", () -> inner.iterator().next() + " " + inner.getFileAttributeView(Path.of("moved"), BasicFileAttributeView.class).readAttributes().size());
            show("secure", () -> top.newDirectoryStream(Path.of("link"), NOFOLLOW_LINKS));
        }
    }

    static void watching() throws Exception {
        Path watched = Files.createDirectory(dir.resolve("watched"));
        WatchService service = dir.getFileSystem().newWatchService();
        WatchKey key = watched.register(service, ENTRY_CREATE, ENTRY_DELETE);
        Files.delete(Files.move(Files.createFile(watched.resolve("one")), watched.resolve("two")));
        List<String> seen = new ArrayList<>();
        while (seen.size() < 4) {
            for (WatchEvent<?> event : service.take().pollEvents()) seen.add(event.kind() + " " + event.context());
            key.reset();
        }
        show("watched", () -> seen);
        key.cancel();
        show("watch nothing", () -> dir.resolve("none").register(service, ENTRY_CREATE));
        service.close();
        show("closed service", service::take);
    }

    static void preferences() throws Exception {
        Files.createDirectories(dir.resolve(".java/.userPrefs"));
        System.setProperty("java.util.prefs.userRoot", dir.toString());
        Preferences node = Preferences.userRoot().node("demo");
        node.putInt("answer", 42);
        node.sync();
        show("preferences", () -> Files.readString(dir.resolve(".java/.userPrefs/demo/prefs.xml")).contains("value=\"42\"") + " " + mode(file(".java/.userPrefs")));
        node.removeNode();
        Preferences.userRoot().flush();
    }
}
