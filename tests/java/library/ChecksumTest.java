package library;

import static support.Check.equal;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import support.Check;

/** Checksums, digests and Base64, against their definitions and their standards' test vectors. */
public class ChecksumTest {
    public static void main(String[] args) {
        Check.run(ChecksumTest.class, args);
    }

    static long crc(int polynomial, byte[] data) {
        int crc = -1;
        for (byte b : data) {
            crc ^= b & 0xff;
            for (int bit = 0; bit < 8; bit++) {
                crc = crc >>> 1 ^ polynomial & -(crc & 1);
            }
        }
        return ~crc & 0xffffffffL;
    }

    static long adler(byte[] data) {
        long low = 1;
        long high = 0;
        for (byte b : data) {
            low = (low + (b & 0xff)) % 65521;
            high = (high + low) % 65521;
        }
        return high << 16 | low;
    }

    /** Feeds each input as one byte, a slice of the array and a direct buffer. */
    static void agrees(Checksum checksum, ToLongFunction<byte[]> definition) {
        Random random = new Random(1);
        for (int length = 1; length < 20_000; length += 1 + length / 4) {
            byte[] data = new byte[length];
            random.nextBytes(data);
            int split = 1 + random.nextInt(length);
            checksum.reset();
            checksum.update(data[0]);
            checksum.update(data, 1, split - 1);
            checksum.update(ByteBuffer.allocateDirect(length).put(data).position(split));
            equal(definition.applyAsLong(data), checksum.getValue());
        }
        Check.throwsExactly(ArrayIndexOutOfBoundsException.class, () -> checksum.update(new byte[2], 1, 2));
    }

    static void testChecksums() {
        agrees(new CRC32(), data -> crc(0xedb88320, data));
        agrees(new CRC32C(), data -> crc(0x82f63b78, data));
        agrees(new Adler32(), ChecksumTest::adler);
    }

    static String digest(String algorithm, String text) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes()));
    }

    static void testDigests() throws Exception {
        String twoBlocks = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
        equal("57edf4a22be3c955ac49da2e2107b67a", digest("MD5", "1234567890".repeat(8)));
        equal("84983e441c3bd26ebaae4aa1f95129e5e54670f1", digest("SHA-1", twoBlocks));
        equal("248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1", digest("SHA-256", twoBlocks));
    }

    static void testBase64() {
        equal("Zm9vYmFy".repeat(20) + "Zg==",
                Base64.getEncoder().encodeToString(("foobar".repeat(20) + "f").getBytes()));
        equal("foobar".repeat(20), new String(Base64.getDecoder().decode("Zm9vYmFy".repeat(20))));
        equal("-_8=", Base64.getUrlEncoder().encodeToString(new byte[] {-5, -1}));
    }
}
