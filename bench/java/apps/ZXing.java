package apps;

import com.google.zxing.BarcodeFormat;
import com.google.zxing.BinaryBitmap;
import com.google.zxing.LuminanceSource;
import com.google.zxing.MultiFormatReader;
import com.google.zxing.MultiFormatWriter;
import com.google.zxing.NotFoundException;
import com.google.zxing.PlanarYUVLuminanceSource;
import com.google.zxing.common.BitMatrix;
import com.google.zxing.common.HybridBinarizer;
import java.util.Random;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** ZXing encodes barcodes of five formats, and finds and reads them in tilted, noisy pictures. Scale: pictures. */
public final class ZXing {
    private static final BarcodeFormat[] FORMATS = {BarcodeFormat.QR_CODE, BarcodeFormat.DATA_MATRIX,
        BarcodeFormat.AZTEC, BarcodeFormat.PDF_417, BarcodeFormat.CODE_128};
    private static final int WIDTH = 640;
    private static final int HEIGHT = 480;
    /** Each picture is read this often, shifted by up to SHAKE pixels. */
    private static final int FRAMES = 8;
    private static final int SHAKE = 32;

    public static void main(String[] args) throws Exception {
        Report.result("texts", Parallel.run(Integer.parseInt(args[0]), seed -> {
            Random random = new Random(seed);
            BarcodeFormat format = FORMATS[seed % FORMATS.length];
            String text = Text.words(random, format == BarcodeFormat.CODE_128 ? 1 : 12);
            LuminanceSource picture = photograph(new MultiFormatWriter().encode(text, format, 480, 320), random);
            Checksum texts = new Checksum();
            for (int frame = 0; frame < FRAMES; frame++) {
                texts.add(read(picture.crop(random.nextInt(SHAKE), random.nextInt(SHAKE),
                    WIDTH - SHAKE, HEIGHT - SHAKE)));
            }
            return texts.value();
        }));
    }

    private static String read(LuminanceSource frame) {
        try {
            return new MultiFormatReader().decode(new BinaryBitmap(new HybridBinarizer(frame))).getText();
        } catch (NotFoundException unreadable) {
            return ""; // A frame that is too poor is so on every VM.
        }
    }

    /** The code lies in the middle, a little askew, and the light fades towards the top. */
    private static LuminanceSource photograph(BitMatrix code, Random random) {
        byte[] pixels = new byte[WIDTH * HEIGHT];
        byte[] noise = new byte[2 * WIDTH];
        random.nextBytes(noise);
        int slope = random.nextInt(17) - 8;
        for (int y = 0; y < HEIGHT; y++) {
            int left = (WIDTH - code.getWidth()) / 2 + (y - HEIGHT / 2) * slope / 256;
            int row = y - (HEIGHT - code.getHeight()) / 2;
            int firstNoise = random.nextInt(WIDTH);
            for (int x = 0; x < WIDTH; x++) {
                boolean dark = row >= 0 && row < code.getHeight() && x >= left && x - left < code.getWidth()
                    && code.get(x - left, row);
                pixels[y * WIDTH + x] = (byte) ((dark ? 30 : 170) + y / 8 + noise[firstNoise + x] / 16);
            }
        }
        return new PlanarYUVLuminanceSource(pixels, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, false);
    }
}
