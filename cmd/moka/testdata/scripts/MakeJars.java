import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.zip.*;

/** Writes jars of Echo in the shapes that the jar tool does not make. The argument is Echo's class file. */
public class MakeJars {
    static final String MANIFEST = "Manifest-Version: 1.0\nMain-Class: Echo\n";

    static void write(String name, String prefix, String manifest, byte[] echo, int method, int fillers) throws IOException {
        try (var file = new BufferedOutputStream(new FileOutputStream(name)); var zip = new ZipOutputStream(file)) {
            file.write(prefix.getBytes(StandardCharsets.UTF_8));
            put(zip, "META-INF/MANIFEST.MF", manifest.getBytes(StandardCharsets.UTF_8), method);
            for (int i = 0; i < fillers; i++) put(zip, "f/" + i, new byte[0], ZipEntry.STORED);
            if (echo != null) put(zip, "Echo.class", echo, method);
        }
    }

    static void put(ZipOutputStream zip, String name, byte[] data, int method) throws IOException {
        var entry = new ZipEntry(name);
        var crc = new CRC32();
        crc.update(data);
        entry.setMethod(method);
        entry.setSize(data.length);
        entry.setCrc(crc.getValue());
        zip.putNextEntry(entry);
        zip.write(data);
    }

    public static void main(String[] args) throws IOException {
        byte[] echo = Files.readAllBytes(Path.of(args[0]));
        Files.createDirectory(Path.of("mes bibliothèques"));
        write("mes bibliothèques/écho.jar", "", MANIFEST, echo, ZipEntry.DEFLATED, 0);
        write("stored.jar", "", MANIFEST, echo, ZipEntry.STORED, 0);
        write("script.jar", "#!/bin/sh\nexec java -jar \"$0\"\n", MANIFEST, echo, ZipEntry.DEFLATED, 0);
        write("zip64.jar", "", MANIFEST, echo, ZipEntry.DEFLATED, 66_000);
        write("wrapped.jar", "", "Main-Class: Ec\r\n ho\r\nClass-Path: mes%20biblioth\r\n èques/écho.jar\r\n\r\n", null, ZipEntry.DEFLATED, 0);
        write("nomain.jar", "", "Manifest-Version: 1.0\n", echo, ZipEntry.DEFLATED, 0);
    }
}
