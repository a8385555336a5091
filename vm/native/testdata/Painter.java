import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.*;
import javax.imageio.ImageIO;

public class Painter {
    static BufferedImage newImage() {
        BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, Color.BLUE.getRGB());
        return image;
    }

    public static boolean write(String format) throws IOException {
        ImageIO.setUseCache(false);
        return ImageIO.write(newImage(), format, new ByteArrayOutputStream());
    }

    public static boolean draw() {
        BufferedImage image = newImage();
        Graphics2D g = image.createGraphics();
        g.setColor(Color.RED);
        g.fillRect(0, 0, 1, 1);
        return image.getRGB(0, 0) == Color.RED.getRGB();
    }

    /** Returns the JavaVM that C finds on this thread. */
    public static long createdVM() throws Throwable {
        try (Arena arena = Arena.ofConfined()) {
            var function = SymbolLookup.libraryLookup("libjvm.so", arena).findOrThrow("JNI_GetCreatedJavaVMs");
            var type = FunctionDescriptor.ofVoid(ValueLayout.ADDRESS, ValueLayout.JAVA_INT, ValueLayout.ADDRESS);
            MemorySegment vm = arena.allocate(ValueLayout.JAVA_LONG);
            Linker.nativeLinker().downcallHandle(function, type).invokeExact(vm, 1, MemorySegment.NULL);
            return vm.get(ValueLayout.JAVA_LONG, 0);
        }
    }
}
