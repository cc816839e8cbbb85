package spool.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Reads certificates and keys from PEM text. Line breaks don't matter, since a properties file loses them. */
final class Pem {
    private Pem() {}

    static List<Certificate> certificates(String text) throws GeneralSecurityException {
        var factory = CertificateFactory.getInstance("X.509");
        var certificates = new ArrayList<Certificate>();
        for (byte[] block : blocks(text, "CERTIFICATE")) {
            certificates.add(factory.generateCertificate(new ByteArrayInputStream(block)));
        }
        if (certificates.isEmpty()) throw new GeneralSecurityException("there is no certificate in PEM");
        return certificates;
    }

    /** @param password null if none was given */
    static PrivateKey privateKey(String text, String algorithm, String password)
            throws GeneralSecurityException, IOException {
        var factory = KeyFactory.getInstance(algorithm);
        List<byte[]> plain = blocks(text, "PRIVATE KEY");
        if (!plain.isEmpty()) return factory.generatePrivate(new PKCS8EncodedKeySpec(plain.get(0)));
        List<byte[]> encrypted = blocks(text, "ENCRYPTED PRIVATE KEY");
        if (encrypted.isEmpty()) {
            throw new GeneralSecurityException(
                    "there is no PKCS #8 key in PEM; 'openssl pkcs8 -topk8' converts others");
        }
        if (password == null) throw new GeneralSecurityException("the key is encrypted, and needs ssl.key.password");
        return factory.generatePrivate(decrypt(new EncryptedPrivateKeyInfo(encrypted.get(0)), password));
    }

    private static PKCS8EncodedKeySpec decrypt(EncryptedPrivateKeyInfo key, String password)
            throws GeneralSecurityException {
        // PBES2 names a family of ciphers, and its parameters print as the member's name.
        String algorithm =
                key.getAlgName().equals("PBES2") ? key.getAlgParameters().toString() : key.getAlgName();
        var cipher = Cipher.getInstance(algorithm);
        cipher.init(
                Cipher.DECRYPT_MODE,
                SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(password.toCharArray())),
                key.getAlgParameters());
        return key.getKeySpec(cipher);
    }

    private static List<byte[]> blocks(String text, String label) {
        return Pattern.compile("-----BEGIN " + label + "-----([A-Za-z0-9+/=\\s]*)-----END " + label + "-----")
                .matcher(text)
                .results()
                .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                .toList();
    }

    /** A key and a certificate that are renewed one after the other don't belong together in between. */
    static void requirePair(PrivateKey key, Certificate certificate) throws GeneralSecurityException {
        String algorithm = switch (key.getAlgorithm()) {
            case "RSA" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            case "EdDSA" -> "EdDSA";
            default -> null;
        };
        if (algorithm == null) return;
        var signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("the key is not that of the first certificate");
        }
    }
}
