package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** What TLS and tokens need. The size is that of a message. */
final class Cryptography {
    static final Map<String, Feature> FEATURES = Map.of(
        "aes-gcm", Cryptography::aesGcm,
        "hmac", Cryptography::hmac,
        "rsa", size -> signAndVerify("RSA", 2048, "SHA256withRSA", size),
        "ecdsa", size -> signAndVerify("EC", 256, "SHA256withECDSA", size));

    private Cryptography() {}

    private static Round aesGcm(int size) throws GeneralSecurityException {
        byte[] message = InputOutput.noise(10 * size);
        SecretKeySpec key = new SecretKeySpec(InputOutput.noise(32), "AES");
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        byte[] nonce = new byte[12];
        return () -> {
            nonce[0]++;
            cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce));
            byte[] sealed = cipher.doFinal(message);
            cipher.init(Cipher.DECRYPT_MODE, key, new GCMParameterSpec(128, nonce));
            return Arrays.mismatch(message, cipher.doFinal(sealed));
        };
    }

    private static Round hmac(int size) throws GeneralSecurityException {
        byte[] message = InputOutput.noise(10 * size);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(InputOutput.noise(32), "HmacSHA256"));
        return () -> Arrays.hashCode(mac.doFinal(message));
    }

    private static Round signAndVerify(String kind, int bits, String algorithm, int size)
        throws GeneralSecurityException {
        byte[] message = InputOutput.noise(10 * size);
        KeyPairGenerator generator = KeyPairGenerator.getInstance(kind);
        generator.initialize(bits);
        KeyPair keys = generator.generateKeyPair();
        Signature signature = Signature.getInstance(algorithm);
        return () -> {
            signature.initSign(keys.getPrivate());
            signature.update(message);
            byte[] signed = signature.sign();
            signature.initVerify(keys.getPublic());
            signature.update(message);
            return signature.verify(signed) ? 1 : 0;
        };
    }
}
