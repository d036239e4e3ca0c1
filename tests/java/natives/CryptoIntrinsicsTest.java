// tenure-only
// flags: -Xmx160m
// stress-interval: 20000
package natives;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static support.Check.equal;
import static support.Check.that;
import static support.Check.throwsExactly;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import support.Check;
import support.Child;

/**
 * Ciphers, digests, checksums, Base64, curves and big products give their standards' examples. On seeded inputs they agree with the
 * JDK's Java code, also when the C library hides extensions of the instruction set.
 */
public class CryptoIntrinsicsTest {
    static final HexFormat HEX = HexFormat.of();

    public static void main(String[] args) throws Exception {
        if (args.length == 1 && args[0].equals("--print")) {
            System.out.print(new Transcript().text());
        } else {
            Check.run(CryptoIntrinsicsTest.class, args);
        }
    }

    static void testEveryInstructionSetAgreesWithTheJavaMethods() throws Exception {
        String name = CryptoIntrinsicsTest.class.getName();
        String expected = Child.run("-XX:-UseIntrinsics", name, "--print").exits(0).stdout;
        equal(22L, expected.lines().count());
        equal(expected, new Transcript().text());
        for (String hidden : List.of("-AVX2,-BMI2", "-AVX2,-SSSE3,-SSE4_2")) {
            ProcessBuilder command = Child.command(name, "--print");
            command.environment().put("GLIBC_TUNABLES", "glibc.cpu.hwcaps=" + hidden);
            equal(expected, Child.run(command).exits(0).stdout, hidden);
        }
    }

    /** FIPS 180-2, appendices A.3, B.3 and C.3. */
    static void testDigestsOfAMillionLetters() throws Exception {
        byte[] letters = "a".repeat(1_000_000).getBytes(ISO_8859_1);
        equal("34aa973cd4c4daa4f61eeb2bdbad27316534016f", digest("SHA-1", letters));
        equal("cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0", digest("SHA-256", letters));
        equal("e718483d0ce769644e2e42c7bc15b4638e1f98b13b2044285632a803afa973eb"
                + "de0ff244877ea60a4cb0432ce577c31beb009c5c2c49aa2e4eadb217ad8cc09b", digest("SHA-512", letters));
    }

    static String digest(String algorithm, byte[] bytes) throws Exception {
        return HEX.formatHex(MessageDigest.getInstance(algorithm).digest(bytes));
    }

    /** FIPS 197, appendix C. */
    static void testAesExamples() throws Exception {
        String key = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
        String plain = "00112233445566778899aabbccddeeff";
        checkExample("ECB", key.substring(0, 32), "", plain, "69c4e0d86a7b0430d8cdb78070b4c55a");
        checkExample("ECB", key.substring(0, 48), "", plain, "dda97ca4864cdfe06eaf70a0ec0d7191");
        checkExample("ECB", key, "", plain, "8ea2b7ca516745bfeafc49904b496089");
    }

    /** The first two blocks of SP 800-38A, F.2.1 and F.5.1. */
    static void testModeExamples() throws Exception {
        String key = "2b7e151628aed2a6abf7158809cf4f3c";
        String plain = "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51";
        checkExample("CBC", key, "000102030405060708090a0b0c0d0e0f", plain,
                "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2");
        checkExample("CTR", key, "f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff", plain,
                "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff");
    }

    /** Test cases 2 and 3 of McGrew and Viega's specification of GCM. */
    static void testGcmExamples() throws Exception {
        checkExample("GCM", "00".repeat(16), "00".repeat(12), "00".repeat(16),
                "0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf");
        checkExample("GCM", "feffe9928665731c6d6a8f9467308308", "cafebabefacedbaddecaf888",
                "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"
                        + "1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b391aafd255",
                "42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e"
                        + "21d514b25466931c7d8f6a5aac84aa051ba30b396a0aac973d58e091473f5985"
                        + "4d5c2af327cd64a62cf35abd2ba6fab4");
    }

    static void checkExample(String mode, String key, String iv, String plain, String encrypted) throws Exception {
        Cipher encryptor = cipher(mode, Cipher.ENCRYPT_MODE, HEX.parseHex(key), HEX.parseHex(iv));
        equal(encrypted, HEX.formatHex(encryptor.doFinal(HEX.parseHex(plain))));
        Cipher decryptor = cipher(mode, Cipher.DECRYPT_MODE, HEX.parseHex(key), HEX.parseHex(iv));
        equal(plain, HEX.formatHex(decryptor.doFinal(HEX.parseHex(encrypted))));
    }

    static Cipher cipher(String mode, int direction, byte[] key, byte[] iv) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
        cipher.init(direction, new SecretKeySpec(key, "AES"),
                mode.equals("ECB") ? null : mode.equals("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
        return cipher;
    }

    static Cipher chaCha(String algorithm, int direction, byte[] key, byte[] nonce, int counter) throws Exception {
        Cipher cipher = Cipher.getInstance(algorithm);
        cipher.init(direction, new SecretKeySpec(key, "ChaCha20"),
                algorithm.equals("ChaCha20") ? new ChaCha20ParameterSpec(nonce, counter) : new IvParameterSpec(nonce));
        return cipher;
    }

    /** RFC 8439, section 2.8.2. */
    static void testChaChaPolyExample() throws Exception {
        byte[] key = new byte[32];
        for (int i = 0; i < key.length; i++) {
            key[i] = (byte) (0x80 + i);
        }
        Cipher cipher = chaCha("ChaCha20-Poly1305", Cipher.ENCRYPT_MODE, key, HEX.parseHex("070000004041424344454647"), 0);
        cipher.updateAAD(HEX.parseHex("50515253c0c1c2c3c4c5c6c7"));
        byte[] sealed = cipher.doFinal(("Ladies and Gentlemen of the class of '99: If I could offer you only one tip for"
                + " the future, sunscreen would be it.").getBytes(ISO_8859_1));
        equal("1ae10b594f09e26a7e902ecbd0600691", HEX.formatHex(sealed, sealed.length - 16, sealed.length));
    }

    static ECParameterSpec curve(String name) throws GeneralSecurityException {
        AlgorithmParameters parameters = AlgorithmParameters.getInstance("EC");
        parameters.init(new ECGenParameterSpec(name));
        return parameters.getParameterSpec(ECParameterSpec.class);
    }

    static byte[] agree(ECParameterSpec curve, BigInteger scalar, ECPoint point) throws GeneralSecurityException {
        KeyFactory keys = KeyFactory.getInstance("EC");
        KeyAgreement agreement = KeyAgreement.getInstance("ECDH");
        agreement.init(keys.generatePrivate(new ECPrivateKeySpec(scalar, curve)));
        agreement.doPhase(keys.generatePublic(new ECPublicKeySpec(point, curve)), true);
        return agreement.generateSecret();
    }

    /** RFC 5903, section 8.1. */
    static void testP256Example() throws Exception {
        ECPoint point = new ECPoint(new BigInteger("d12dfb5289c8d4f81208b70270398c342296970a0bccb74c736fc7554494bf63", 16),
                new BigInteger("56fbf3ca366cc23e8157854c13c58d6aac23f046ada30f8353e74f33039872ab", 16));
        BigInteger scalar = new BigInteger("c88f01f510d9ac3f70a292daa2316de544e9aab8afe84049c62a9c57862d1433", 16);
        equal("d6840f6b42f6edafd13116e0e12565202fef8e9ece7dce03812464d04b9442de",
                HEX.formatHex(agree(curve("secp256r1"), scalar, point)));
    }

    /** Bytes of all ones bring the sums nearest to overflowing. */
    static void testAdlerOfManyRunsAgreesWithItsDefinition() {
        byte[] bytes = new byte[100_003];
        Arrays.fill(bytes, (byte) -1);
        long low = 1;
        long high = 0;
        for (byte each : bytes) {
            low = (low + (each & 0xFF)) % 65521;
            high = (high + low) % 65521;
        }
        equal(high << 16 | low, checksum(new Adler32(), bytes, bytes.length));
    }

    static void testGcmNoticesAChangeInAnyBlock() throws Exception {
        byte[] sealed = cipher("GCM", Cipher.ENCRYPT_MODE, new byte[16], new byte[12]).doFinal(new byte[300]);
        for (int at = 0; at < sealed.length; at += 15) {
            byte[] changed = sealed.clone();
            changed[at] ^= 1;
            Cipher decryptor = cipher("GCM", Cipher.DECRYPT_MODE, new byte[16], new byte[12]);
            throwsExactly(AEADBadTagException.class, () -> decryptor.doFinal(changed));
        }
    }

    /** The CRCs' check values, and RFC 4648, section 10. */
    static void testCrcAndBase64Examples() {
        byte[] digits = "123456789".getBytes(ISO_8859_1);
        equal(0xCBF43926L, checksum(new CRC32(), digits, digits.length));
        equal(0xE3069283L, checksum(new CRC32C(), digits, digits.length));
        equal("Zm9vYmFy", Base64.getEncoder().encodeToString("foobar".getBytes(ISO_8859_1)));
        equal("fooba", new String(Base64.getDecoder().decode("Zm9vYmE="), ISO_8859_1));
    }

    static long checksum(Checksum checksum, byte[] bytes, int step) {
        for (int at = 0; at < bytes.length; at += step) {
            checksum.update(bytes, at, Math.min(step, bytes.length - at));
        }
        return checksum.getValue();
    }

    /** CRC32's intrinsic stands for a native method, which no flag brings back. Single bytes go to zlib. */
    static void testFoldedCrcAgreesWithSingleBytes() {
        Random random = new Random(3);
        for (int length = 1; length < 700; length++) {
            byte[] bytes = new byte[length];
            random.nextBytes(bytes);
            equal(checksum(new CRC32(), bytes, 1), checksum(new CRC32(), bytes, length));
        }
    }

    static void testInputsTooLongForOneCall() throws Exception {
        byte[] bytes = new byte[(1 << 22) + 1000];
        Arrays.fill(bytes, 5, bytes.length - 5, (byte) 0xFB);
        that(Arrays.equals(bytes, Base64.getDecoder().decode(Base64.getEncoder().encode(bytes))), "Base64 round trip");
        MessageDigest inHalves = MessageDigest.getInstance("SHA-256");
        inHalves.update(bytes, 0, bytes.length / 2);
        inHalves.update(bytes, bytes.length / 2, bytes.length / 2);
        equal(HEX.formatHex(inHalves.digest()), digest("SHA-256", bytes));
    }

    /** The tag is that of OpenSSL. */
    static void testGcmHashesMoreThanAnIntrinsicTakes() throws Exception {
        Cipher cipher = cipher("GCM", Cipher.ENCRYPT_MODE, new byte[16], new byte[12]);
        byte[] header = new byte[(1 << 25) + 32];
        Arrays.fill(header, 0, 1000, (byte) 7);
        cipher.updateAAD(header);
        equal("26fbc734f6e449323687c76838816f59", HEX.formatHex(cipher.doFinal()));
    }

    static class Transcript {
        final Samples samples = new Samples();
        final StringBuilder text = new StringBuilder();
        final byte[] pool = new byte[4096];
        long sum;

        String text() throws Exception {
            samples.random.nextBytes(pool);
            for (String algorithm : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256")) {
                digest(MessageDigest.getInstance(algorithm));
            }
            for (String mode : List.of("ECB", "CBC", "CTR", "GCM")) {
                encrypt(mode);
            }
            checksum(new CRC32());
            checksum(new CRC32C());
            checksum(new Adler32());
            encryptStream("ChaCha20");
            encryptStream("ChaCha20-Poly1305");
            multiplyPoints("secp256r1");
            multiplyPoints("secp384r1");
            encode(Base64.getEncoder(), Base64.getDecoder());
            encode(Base64.getUrlEncoder().withoutPadding(), Base64.getUrlDecoder());
            encode(Base64.getMimeEncoder(), Base64.getMimeDecoder());
            multiply();
            return text.toString();
        }

        byte[] bytes(int length) {
            int start = samples.below(pool.length - length);
            return Arrays.copyOfRange(pool, start, start + length);
        }

        void record(byte[] bytes) {
            for (byte each : bytes) {
                sum = sum * 1_000_003 + each;
            }
        }

        void finish(String subject) {
            text.append(subject).append(' ').append(sum).append('\n');
            sum = 0;
        }

        void digest(MessageDigest digest) {
            for (int length = 0; length < 600; length += 1 + samples.below(12)) {
                digest.update(pool, samples.below(64), samples.below(2) * samples.below(130));
                digest.update(pool, samples.below(64), length);
                record(digest.digest());
            }
            finish(digest.getAlgorithm());
        }

        void checksum(Checksum checksum) {
            ByteBuffer direct = ByteBuffer.allocateDirect(pool.length).put(pool);
            for (int length = 0; length < 700; length++) {
                int start = samples.below(64);
                checksum.update(pool, start, length);
                checksum.update(direct.limit(start + length).position(start));
                sum = sum * 31 + checksum.getValue();
            }
            finish(checksum.getClass().getName());
        }

        void encrypt(String mode) throws Exception {
            int unit = mode.equals("ECB") || mode.equals("CBC") ? 16 : 1;
            for (int i = 0; i < 150; i++) {
                byte[] key = bytes(16 + 8 * (i % 3));
                byte[] iv = bytes(mode.equals("GCM") && i % 4 > 0 ? 12 : 16);
                if (samples.below(3) == 0) {
                    // The counter soon carries out of its low 32, 64 or 128 bits.
                    Arrays.fill(iv, Math.max(0, iv.length - (4 << samples.below(3))), iv.length - 1, (byte) -1);
                }
                byte[] plain = bytes(8 * i / unit * unit + samples.below(8) * unit);
                byte[] header = mode.equals("GCM") ? bytes(samples.below(300)) : null;
                byte[] encrypted = run(cipher(mode, Cipher.ENCRYPT_MODE, key, iv), header, plain);
                record(encrypted);
                that(Arrays.equals(plain, run(cipher(mode, Cipher.DECRYPT_MODE, key, iv), header, encrypted)), mode);
            }
            finish(mode);
        }

        void encryptStream(String algorithm) throws Exception {
            for (int i = 0; i < 200; i++) {
                byte[] key = bytes(32);
                byte[] nonce = bytes(12);
                int counter = i % 4 == 0 ? -1 - samples.below(30) : samples.below(3);
                byte[] plain = bytes(8 * i + samples.below(8));
                byte[] header = algorithm.equals("ChaCha20") ? null : bytes(samples.below(100));
                if (header != null && i % 3 == 0) {
                    Arrays.fill(header, (byte) -1);
                }
                byte[] encrypted = run(chaCha(algorithm, Cipher.ENCRYPT_MODE, key, nonce, counter), header, plain);
                record(encrypted);
                record(run(chaCha(algorithm, Cipher.DECRYPT_MODE, key, nonce, counter), header, encrypted));
            }
            finish(algorithm);
        }

        /** Scalars at the edges make sums of equal, opposite and neutral points. */
        void multiplyPoints(String curve) throws Exception {
            ECParameterSpec parameters = curve(curve);
            BigInteger order = parameters.getOrder();
            for (int i = 1; i <= (order.bitLength() == 256 ? 6 : 1); i++) {
                BigInteger scalar = i % 3 == 0 ? BigInteger.valueOf(i * i / 9)
                        : i % 3 == 1 ? samples.big(256).mod(order).setBit(0) : order.subtract(BigInteger.valueOf(i / 2));
                record(agree(parameters, scalar, parameters.getGenerator()));
            }
            finish(curve);
        }

        /** In two parts between arrays, within one array, or between direct buffers. */
        byte[] run(Cipher cipher, byte[] header, byte[] input) throws Exception {
            if (header != null) {
                cipher.updateAAD(header);
            }
            byte[] output = new byte[input.length + 80];
            int start = samples.below(3) * samples.below(24);
            int length;
            switch (samples.below(4)) {
                case 0 -> {
                    System.arraycopy(input, 0, output, 20, input.length);
                    start = samples.below(2) == 0 ? 20 : start;
                    length = cipher.doFinal(output, 20, input.length, output, start);
                }
                case 1 -> {
                    ByteBuffer direct = ByteBuffer.allocateDirect(output.length).position(start);
                    length = cipher.doFinal(ByteBuffer.allocateDirect(input.length).put(input).flip(), direct);
                    direct.get(0, output);
                }
                default -> {
                    int split = samples.below(input.length + 1);
                    length = cipher.update(input, 0, split, output, start);
                    length += cipher.doFinal(input, split, input.length - split, output, start + length);
                }
            }
            record(output);
            return Arrays.copyOfRange(output, start, start + length);
        }

        void encode(Base64.Encoder encoder, Base64.Decoder decoder) {
            for (int i = 0; i < 512; i++) {
                byte[] plain = bytes(i < 256 ? i : 1 + samples.below(200));
                byte[] encoded = encoder.encode(plain);
                record(encoded);
                that(Arrays.equals(plain, decoder.decode(encoded)), "Base64 round trip");
                if (i >= 256) {
                    encoded[samples.below(encoded.length)] = (byte) i;
                }
                byte[] decoded = bytes(plain.length + samples.below(40));
                try {
                    sum += decoder.decode(encoded, decoded);
                } catch (IllegalArgumentException refused) {
                    sum += refused.getMessage().hashCode();
                }
                record(decoded);
            }
            finish("Base64");
        }

        void multiply() {
            for (int words = 1; words < 530; words += 1 + words / 40 * samples.below(12)) {
                BigInteger modulus = new BigInteger(32 * words, samples.random).setBit(0);
                BigInteger ones = BigInteger.ONE.shiftLeft(32 * words).subtract(BigInteger.ONE);
                for (BigInteger x : List.of(modulus.shiftRight(1), ones.clearBit(1))) {
                    record(x.multiply(x).toByteArray());
                    record(x.multiply(samples.big(3000)).toByteArray());
                    record(x.modPow(BigInteger.valueOf(11), samples.below(3) == 0 ? ones : modulus).toByteArray());
                }
            }
            finish("BigInteger");
        }
    }
}
