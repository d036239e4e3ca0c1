import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.color.ColorSpace;
import java.awt.geom.CubicCurve2D;
import java.awt.image.BufferedImage;
import java.awt.image.ColorConvertOp;
import java.awt.image.ConvolveOp;
import java.awt.image.Kernel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import javax.imageio.ImageIO;

/** Draws curves and text, filters them, and takes them through image files. The argument is hundreds of curves. */
public final class Drawing {
    private static final int SIZE = 400;

    private static void result(String name, BufferedImage image) {
        System.out.println("result " + name + " " + Arrays.hashCode(image.getRGB(0, 0, SIZE, SIZE, null, 0, SIZE)));
    }

    public static void main(String[] args) throws IOException {
        BufferedImage image = new BufferedImage(SIZE, SIZE, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        Random random = new Random(3);
        for (int i = Integer.parseInt(args[0]) * 100; i > 0; i--) {
            CubicCurve2D curve = new CubicCurve2D.Double();
            curve.setCurve(random.doubles(8, 0, SIZE).toArray(), 0);
            pen.setPaint(new GradientPaint(0, 0, new Color(random.nextInt(), true), SIZE, SIZE, Color.ORANGE));
            pen.setStroke(new BasicStroke(1 + i % 7, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
            pen.draw(curve);
        }
        result("curves", image);
        pen.setFont(new Font(Font.SERIF, Font.BOLD, 40));
        pen.setColor(Color.WHITE);
        pen.rotate(0.3);
        pen.drawString("Headless Java2D", 60, 80);
        result("text", image);
        result("blurred", new ConvolveOp(new Kernel(2, 2, new float[] {.25f, .25f, .25f, .25f})).filter(image, null));
        result("grey", new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image, null));
        for (String format : new String[] {"png", "jpeg"}) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(image, format, file);
            result(format, ImageIO.read(new ByteArrayInputStream(file.toByteArray())));
        }
    }
}
