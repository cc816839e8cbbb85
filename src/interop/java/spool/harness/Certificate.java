package spool.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A new key with a self-signed certificate for the loopback address, made by {@code keytool}, in each usual format. */
public final class Certificate {
    public static final String PASSWORD = "store-secret";

    private static final String ALIAS = "own";

    private final Path directory = Scratch.newDirectory("certificate");

    public Certificate(String subject) {
        Command.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-J-XX:TieredStopAtLevel=1")
                .with("-genkeypair", "-alias", ALIAS, "-keyalg", "EC", "-validity", "2", "-dname", subject)
                .with("-ext", "san=ip:" + Ports.HOST, "-keystore", pkcs12().toString(), "-storepass", PASSWORD)
                .run()
                .orThrow();
        try {
            convert();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void convert() throws IOException, GeneralSecurityException {
        char[] password = PASSWORD.toCharArray();
        var made = KeyStore.getInstance(pkcs12().toFile(), password);
        var key = made.getKey(ALIAS, password);
        var jks = KeyStore.getInstance("JKS");
        jks.load(null, null);
        jks.setKeyEntry(ALIAS, key, password, made.getCertificateChain(ALIAS));
        try (OutputStream file = Files.newOutputStream(jks())) {
            jks.store(file, password);
        }
        String certificate = pem("CERTIFICATE", made.getCertificate(ALIAS).getEncoded());
        Files.writeString(publicPem(), certificate);
        Files.writeString(pem(), pem("PRIVATE KEY", key.getEncoded()) + certificate);
    }

    private static String pem(String label, byte[] bytes) {
        return "-----BEGIN " + label + "-----\n"
                + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes) + "\n-----END " + label
                + "-----\n";
    }

    /** The key and the certificate, like the two that follow. */
    public Path pkcs12() {
        return directory.resolve("keys.p12");
    }

    public Path jks() {
        return directory.resolve("keys.jks");
    }

    public Path pem() {
        return directory.resolve("keys.pem");
    }

    /** The certificate alone. */
    public Path publicPem() {
        return directory.resolve("certificate.pem");
    }

    /** The settings by which a node or a client shows this certificate. */
    public Map<String, String> shown() {
        return Map.of(
                "ssl.keystore.type",
                "PKCS12",
                "ssl.keystore.location",
                pkcs12().toString(),
                "ssl.keystore.password",
                PASSWORD);
    }

    /** The settings by which one trusts it. */
    public Map<String, String> trusted() {
        return Map.of(
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                publicPem().toString());
    }

    /** For a client that trusts only this certificate. */
    public SSLContext clientContext() {
        try {
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(jks().toFile(), PASSWORD.toCharArray()));
            var context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
