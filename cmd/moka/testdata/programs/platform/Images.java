// Covers the parts of AWT that draw nothing: colours, shapes, and images as data.
// flags: -Djava.awt.headless=true
import java.awt.*;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.io.*;
import javax.imageio.ImageIO;

public class Images {
    public static void main(String[] args) throws IOException {
        System.out.println(Color.ORANGE.darker() + " " + new Rectangle(new Dimension(4, 3)).union(new Rectangle(9, 9, 1, 1)) + " " + new Insets(1, 2, 3, 4));
        System.out.println(new Area(new Ellipse2D.Double(0, 0, 4, 2)).createTransformedArea(AffineTransform.getQuadrantRotateInstance(1)).getBounds());
        BufferedImage image = new BufferedImage(16, 16, BufferedImage.TYPE_INT_ARGB);
        for (int i = 0; i < 256; i++) image.setRGB(i % 16, i / 16, Color.HSBtoRGB(i / 256f, 1, 1));
        var png = new ByteArrayOutputStream();
        ImageIO.setUseCache(false);
        ImageIO.write(image, "png", png);
        System.out.println(png.size() + " " + Integer.toHexString(ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(5, 7)));
    }
}
