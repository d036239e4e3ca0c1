package apps;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorOutputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** Commons Compress and XZ pack and unpack text as xz, bzip2 and Snappy, all in Java. Scale: texts of 2,000 words. */
public final class Compress {
    private interface Packer {
        OutputStream open(OutputStream out) throws IOException;
    }

    public static void main(String[] args) throws Exception {
        LZMA2Options xz = new LZMA2Options(6);
        xz.setDictSize(1 << 16);
        Report.result("packed", Parallel.run(Integer.parseInt(args[0]), seed -> {
            byte[] text = Text.words(new Random(seed), 2000).getBytes(StandardCharsets.US_ASCII);
            return new Checksum().add(roundTrip(text, out -> new XZOutputStream(out, xz)))
                .add(roundTrip(text, out -> new BZip2CompressorOutputStream(out, 1)))
                .add(roundTrip(text, FramedSnappyCompressorOutputStream::new)).value();
        }));
    }

    private static byte[] roundTrip(byte[] text, Packer packer) throws IOException, CompressorException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (OutputStream out = packer.open(buffer)) {
            out.write(text);
        }
        byte[] packed = buffer.toByteArray();
        try (InputStream in =
                 CompressorStreamFactory.getSingleton().createCompressorInputStream(new ByteArrayInputStream(packed))) {
            if (!Arrays.equals(text, in.readAllBytes())) {
                throw new IllegalStateException("the unpacked text differs from the original");
            }
        }
        return packed;
    }
}
