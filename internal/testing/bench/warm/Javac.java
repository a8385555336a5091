// kind: app
// Compiles the module jdk.dynalink from the JDK's src.zip, in memory, with a new compiler each time.
import java.io.*;
import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import javax.tools.*;

public class Javac extends Harness {
    final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    final List<JavaFileObject> sources = new ArrayList<>();
    long checksum;

    Javac() throws IOException {
        try (ZipFile zip = new ZipFile(Path.of(System.getProperty("java.home"), "lib", "src.zip").toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                String name = entry.getName();
                if (!name.startsWith("jdk.dynalink/") || !name.endsWith(".java") || name.endsWith("-info.java")) continue;
                // In a package of its own, the copy does not clash with the module.
                String text = new String(zip.getInputStream(entry).readAllBytes()).replace("jdk.dynalink", "copy.dynalink");
                sources.add(new SimpleJavaFileObject(URI.create("memory:///" + name), JavaFileObject.Kind.SOURCE) {
                    @Override public CharSequence getCharContent(boolean lenient) { return text; }
                });
            }
        }
    }

    final class Output extends ForwardingJavaFileManager<JavaFileManager> {
        Output() { super(compiler.getStandardFileManager(null, null, null)); }

        @Override public JavaFileObject getJavaFileForOutput(Location where, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + name + kind.extension), kind) {
                @Override public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override public void close() { checksum += mix(name.hashCode(), Arrays.hashCode(toByteArray())); }
                    };
                }
            };
        }
    }

    @Override long iteration() throws IOException {
        checksum = 0;
        List<String> options = List.of("-g", "-nowarn", "-proc:none", "--add-exports", "java.base/jdk.internal.module=ALL-UNNAMED",
                "--add-exports", "java.base/jdk.internal.reflect=ALL-UNNAMED");
        StringWriter messages = new StringWriter();
        try (Output output = new Output()) {
            if (!compiler.getTask(messages, output, null, options, null, sources).call()) throw new IOException(messages.toString());
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception { new Javac().run(args); }
}
