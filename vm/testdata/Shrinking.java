import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.util.zip.*;

/** Uses a mapped file that has shrunk. */
public class Shrinking extends ClassLoader {
    static final int SIZE = 1 << 16;
    static RandomAccessFile file;
    static MappedByteBuffer buffer;

    static void map(String path) throws IOException {
        file = new RandomAccessFile(path, "rw");
        buffer = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
    }

    static void resize(int size) throws IOException { file.setLength(size); }

    static long first() { return buffer.get(0); }

    static long sum() {
        long sum = 0;
        for (int i = 0; i < SIZE; i += 64) sum += buffer.get(i);
        return sum;
    }

    static void pass(String to) throws Exception {
        ByteBuffer all = buffer.duplicate();
        switch (to) {
            case "CRC32" -> new CRC32().update(all);
            case "CRC32C" -> new CRC32C().update(all);
            case "Adler32" -> new Adler32().update(all);
            case "dictionary" -> new Deflater().setDictionary(all);
            case "defineClass" -> new Shrinking().defineClass(null, all, null);
            case "mismatch" -> all.mismatch(ByteBuffer.allocate(SIZE));
            case "load" -> buffer.load();
            case "stdout" -> new FileOutputStream(FileDescriptor.out).getChannel().write(all);
            case "Inflater" -> {
                var inflater = new Inflater();
                inflater.setInput(all);
                inflater.inflate(new byte[100]);
            }
            case "Deflater" -> {
                var deflater = new Deflater();
                deflater.setInput(all);
                deflater.deflate(new byte[100]);
            }
            default -> throw new IllegalArgumentException(to);
        }
    }
}
