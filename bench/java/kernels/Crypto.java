package kernels;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Random;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A secure connection's work: one modular power, then records that are sealed, opened, digested and checksummed. */
public final class Crypto extends Kernel {
    private static final int[] RECORD_BYTES = {100, 1400, 1400, 16384};
    private static final int TAG_BITS = 128;

    private final Random random = new Random(1);
    private final BigInteger modulus = new BigInteger(2048, random).setBit(2047).setBit(0);
    private final BigInteger base = new BigInteger(2040, random);
    private final BigInteger exponent = new BigInteger(64, random);
    private final byte[] plain = new byte[16384];
    private final byte[] sealed = new byte[plain.length + TAG_BITS / 8];
    private final MessageDigest digest = MessageDigest.getInstance("SHA-256");
    private final Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");

    private Crypto() throws GeneralSecurityException {
        random.nextBytes(plain);
    }

    @Override
    long round(int seed) throws GeneralSecurityException {
        BigInteger secret = base.add(BigInteger.valueOf(seed)).modPow(exponent, modulus);
        SecretKeySpec key = new SecretKeySpec(digest.digest(secret.toByteArray()), "AES");
        CRC32 crc = new CRC32();
        for (int record = 0; record < 16; record++) {
            int length = RECORD_BYTES[record % RECORD_BYTES.length];
            GCMParameterSpec nonce = new GCMParameterSpec(TAG_BITS, ByteBuffer.allocate(12).putInt(record).array());
            cipher.init(Cipher.ENCRYPT_MODE, key, nonce);
            int sealedLength = cipher.doFinal(plain, 0, length, sealed);
            crc.update(sealed, 0, sealedLength);
            digest.update(sealed, 0, sealedLength);
            cipher.init(Cipher.DECRYPT_MODE, key, nonce);
            crc.update(plain, 0, cipher.doFinal(sealed, 0, sealedLength, plain));
        }
        return ByteBuffer.wrap(digest.digest()).getLong() + crc.getValue();
    }

    public static void main(String[] args) throws Throwable {
        new Crypto().run(args);
    }
}
