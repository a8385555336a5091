import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Writes to standard output for ever. */
public class Flood {
    /** Returns once a daemon is within a write. */
    public static void main(String[] args) throws Exception {
        Thread.ofPlatform().daemon().start(() -> System.out.print("x"));
        System.in.read();
    }

    static void by(String way) throws Exception {
        var out = new FileOutputStream(FileDescriptor.out).getChannel();
        var image = FileChannel.open(Path.of(System.getProperty("java.home"), "lib", "modules"));
        while (true) {
            switch (way) {
                case "print" -> System.out.print("x".repeat(1 << 20));
                case "channel" -> out.write(ByteBuffer.allocateDirect(1 << 20));
                case "transfer" -> image.transferTo(0, 1 << 20, out);
                case "child" -> new ProcessBuilder("echo").inheritIO().start().waitFor();
                case "log" -> System.gc();
                default -> throw new IllegalArgumentException(way);
            }
        }
    }
}
