// Covers the JDK's C libraries for drawing. They name libjvm.so and libjava.so, which must not come with them.
// Only facts that hold for any build of those libraries are printed.
// flags: -Djava.awt.headless=true
import java.awt.*;
import java.awt.color.*;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import javax.imageio.ImageIO;

public class Drawing {
    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(16, 8, BufferedImage.TYPE_INT_RGB);
        Graphics2D g = image.createGraphics();
        g.setColor(Color.WHITE);
        g.fillRect(0, 0, 8, 8);
        g.setColor(Color.RED);
        g.drawLine(8, 0, 15, 7);
        g.fill(new Polygon(new int[] {1, 7, 1}, new int[] {1, 1, 7}, 3));
        print("shapes", image);
        g.setComposite(AlphaComposite.SrcOver.derive(0.5f));
        g.setColor(Color.BLUE);
        g.fillRect(0, 4, 16, 4);
        print("blended", image);

        print("shifted", new ConvolveOp(new Kernel(3, 1, new float[] {0, 0, 1}), ConvolveOp.EDGE_NO_OP, null).filter(image, null));
        AffineTransform mirror = new AffineTransform(-1, 0, 0, 1, 16, 0);
        print("mirrored", new AffineTransformOp(mirror, AffineTransformOp.TYPE_NEAREST_NEIGHBOR).filter(image, null));

        g.setComposite(AlphaComposite.Src);
        g.setColor(new Color(0x808080));
        g.fillRect(0, 0, 16, 8);
        ImageIO.setUseCache(false);
        var jpeg = new ByteArrayOutputStream();
        ImageIO.write(image, "jpeg", jpeg);
        System.out.printf("JPEG: %x%n", ImageIO.read(new ByteArrayInputStream(jpeg.toByteArray())).getRGB(3, 3));
        try {
            ImageIO.read(new ByteArrayInputStream(new byte[] {-1, (byte) 0xd8, -1, (byte) 0xd9}));
        } catch (IOException e) {
            System.out.println("an empty JPEG: " + e.getClass());
        }

        float[] white = ColorSpace.getInstance(ColorSpace.CS_sRGB).toCIEXYZ(new float[] {1, 1, 1});
        System.out.printf("white: %d %d %d%n", Math.round(100 * white[0]), Math.round(100 * white[1]), Math.round(100 * white[2]));
        try {
            Font.createFont(Font.TRUETYPE_FONT, new ByteArrayInputStream(new byte[64]));
        } catch (FontFormatException | IOException e) {
            System.out.println("a damaged font is refused");
        }
    }

    static void print(String title, BufferedImage image) {
        System.out.println(title);
        for (int y = 0; y < image.getHeight(); y++) {
            StringBuilder row = new StringBuilder();
            for (int x = 0; x < image.getWidth(); x++) {
                int rgb = image.getRGB(x, y);
                row.append(String.format(" %x%x%x", (rgb >> 16 & 255) / 86, (rgb >> 8 & 255) / 86, (rgb & 255) / 86));
            }
            System.out.println(row);
        }
    }
}
