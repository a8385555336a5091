import java.io.*;
import java.net.*;
import java.nio.file.*;
import javax.tools.ToolProvider;

// Reads lines of a folder and a count. It compiles the folder's sources and runs so many programs,
// in one process so that javac stays warm. Then it prints "done".
public class Oracle {
    public static void main(String[] args) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in));
        for (String dir; (dir = requests.readLine()) != null; ) {
            String[] range = { "0", requests.readLine() };
            int status = ToolProvider.getSystemJavaCompiler().run(null, null, null, "-nowarn", "-proc:none", "-g:none", "-Xlint:none",
                "-cp", dir, "-d", dir, dir + "/Frame.java", dir + "/Programs.java");
            if (status != 0) System.exit(status);
            try (var loader = new URLClassLoader(new URL[] { Path.of(dir).toUri().toURL() })) {
                loader.loadClass("Frame").getMethod("main", String[].class).invoke(null, (Object) range);
            }
            System.out.println("done");
        }
    }
}
