package corners;

import corners.Corner.Feature;
import corners.Corner.Round;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** What TLS and tokens need. The size is that of a message. */
final class Cryptography {
    static final Map<String, Feature> FEATURES = Map.of(
        "aes-gcm", size -> sealAndOpen("AES/GCM/NoPadding", nonce -> new GCMParameterSpec(128, nonce), size),
        "chacha-poly", size -> sealAndOpen("ChaCha20-Poly1305", IvParameterSpec::new, size),
        "sha3", Cryptography::sha3,
        "hmac", Cryptography::hmac,
        "rsa", size -> signAndVerify("RSA", 2048, "SHA256withRSA", size),
        "ecdsa", size -> signAndVerify("EC", 256, "SHA256withECDSA", size));

    private Cryptography() {}

    private static Round sealAndOpen(String algorithm, Function<byte[], AlgorithmParameterSpec> parameters, int size)
        throws GeneralSecurityException {
        byte[] message = InputOutput.noise(10 * size);
        SecretKeySpec key = new SecretKeySpec(InputOutput.noise(32), algorithm.split("\\W")[0]);
        Cipher sealer = Cipher.getInstance(algorithm);
        Cipher opener = Cipher.getInstance(algorithm);
        byte[] nonce = new byte[12];
        return () -> {
            nonce[0]++;
            sealer.init(Cipher.ENCRYPT_MODE, key, parameters.apply(nonce.clone()));
            opener.init(Cipher.DECRYPT_MODE, key, parameters.apply(nonce.clone()));
            return Arrays.mismatch(message, opener.doFinal(sealer.doFinal(message)));
        };
    }

    private static Round sha3(int size) throws GeneralSecurityException {
        byte[] message = InputOutput.noise(10 * size);
        MessageDigest digest = MessageDigest.getInstance("SHA3-256");
        return () -> Arrays.hashCode(digest.digest(message));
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
