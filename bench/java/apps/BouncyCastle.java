package apps;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.jcajce.spec.EdDSAParameterSpec;
import org.bouncycastle.jcajce.spec.MLDSAParameterSpec;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** Bouncy Castle's provider, from its signed jar, derives keys, encrypts, signs and verifies. Scale: messages. */
public final class BouncyCastle {
    private static final Provider PROVIDER = new BouncyCastleProvider();

    public static void main(String[] args) throws Exception {
        Report.result("messages", Parallel.run(Integer.parseInt(args[0]), seed -> {
            Random random = new Random(seed);
            byte[] password = Text.words(random, 4).getBytes(StandardCharsets.UTF_8);
            byte[] message = Text.words(random, 4000).getBytes(StandardCharsets.UTF_8);
            byte[] salt = new byte[12];
            random.nextBytes(salt);
            byte[] key = SCrypt.generate(password, salt, 256, 8, 1, 32);
            byte[] digest = MessageDigest.getInstance("SHA3-256", PROVIDER).digest(message);
            SecureRandom entropy = SecureRandom.getInstance("SHA1PRNG");
            entropy.setSeed(key); // Before its first use, this replaces the system's entropy.
            return new Checksum()
                .add(encrypt("AES/GCM/NoPadding", new SecretKeySpec(key, "AES"), salt, message))
                .add(encrypt("ChaCha20-Poly1305", new SecretKeySpec(key, "ChaCha20"), salt, message))
                .add(sign("EC", new ECGenParameterSpec("P-256"), "SHA256withECDSA", digest, entropy))
                .add(sign("Ed25519", new EdDSAParameterSpec("Ed25519"), "Ed25519", digest, entropy))
                .add(sign("ML-DSA", MLDSAParameterSpec.ml_dsa_65, "ML-DSA", digest, entropy))
                .value();
        }));
    }

    /** Decrypts too, which checks the tag. */
    private static byte[] encrypt(String algorithm, SecretKeySpec key, byte[] nonce, byte[] message)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(algorithm, PROVIDER);
        cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(nonce));
        byte[] sealed = cipher.doFinal(message);
        cipher.init(Cipher.DECRYPT_MODE, key, new IvParameterSpec(nonce));
        if (!MessageDigest.isEqual(cipher.doFinal(sealed), message)) {
            throw new GeneralSecurityException(algorithm + " changed the message");
        }
        return sealed;
    }

    /** Signs with a new key, and verifies with the key as a recipient would parse it. */
    private static byte[] sign(String keyType, AlgorithmParameterSpec parameters, String algorithm, byte[] digest,
            SecureRandom entropy) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(keyType, PROVIDER);
        generator.initialize(parameters, entropy);
        KeyPair keys = generator.generateKeyPair();
        Signature signer = Signature.getInstance(algorithm, PROVIDER);
        signer.initSign(keys.getPrivate(), entropy);
        signer.update(digest);
        byte[] signature = signer.sign();
        X509EncodedKeySpec published = new X509EncodedKeySpec(keys.getPublic().getEncoded());
        signer.initVerify(KeyFactory.getInstance(keyType, PROVIDER).generatePublic(published));
        signer.update(digest);
        if (!signer.verify(signature)) {
            throw new GeneralSecurityException(algorithm + " rejected its own signature");
        }
        return signature;
    }
}
