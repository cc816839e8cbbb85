package spool.interop.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.security.Secured.PASSWORD;
import static spool.interop.security.Secured.USER;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import spool.harness.Ports;
import spool.interop.RawClient;
import spool.interop.security.Secured.Door;
import spool.protocol.ApiVersions;
import spool.protocol.ErrorCode;
import spool.protocol.Metadata;
import spool.protocol.SaslAuthenticate;
import spool.protocol.SaslHandshake;

/** A login, request by request. SCRAM's arithmetic is Kafka's. */
class LoginTest {
    private static final String SCRAM = "SCRAM-SHA-256";
    private static final String NONCE = "ours";
    private static final Metadata.Request BROKERS = new Metadata.Request(List.of(), false, false, false);

    private RawClient client = connect(Door.SASL_PLAINTEXT);

    private static RawClient connect(Door door) {
        assertThat(Secured.BROKER.isRunning()).isTrue();
        return new RawClient(door.port, Ports.HOST);
    }

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void bareTokensFollowTheFirstVersionOfTheHandshake() throws Exception {
        handshake(0, "PLAIN");
        assertThat(bare("\0" + USER + "\0" + PASSWORD)).isEmpty();
        assertIsServed();

        reconnect(Door.SASL_PLAINTEXT);
        handshake(0, SCRAM);
        assertThat(bare(proof(bare("n,,n=" + USER + ",r=" + NONCE), "biws", "", PASSWORD)))
                .startsWith("v=");
        assertIsServed();
    }

    @Test
    void wrongBareTokenEndsTheConnection() {
        handshake(0, "PLAIN");
        client.write(framed("\0" + USER + "\0wrong"));
        assertThat(client.isClosedByBroker()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "biws, '',       alices-secret, NONE",
        "biws, ours,     alices-secret, NONE",
        "biws, theirs,   alices-secret, SASL_AUTHENTICATION_FAILED",
        "biws, oursours, alices-secret, SASL_AUTHENTICATION_FAILED",
        "eSws, '',       alices-secret, SASL_AUTHENTICATION_FAILED",
        "biws, '',       wrong,         SASL_AUTHENTICATION_FAILED"
    })
    void onlyTheRightHeaderNonceAndProofOpenTheConnection(
            String header, String beforeNonce, String password, ErrorCode outcome) throws Exception {
        handshake(1, SCRAM);
        String challenge =
                new String(authenticate("n,,n=" + USER + ",r=" + NONCE).authBytes(), UTF_8);
        byte[] proof = proof(challenge, header, beforeNonce, password).getBytes(UTF_8);

        // The next request is already on its way when the proof is judged.
        var verdict = client.send(SaslAuthenticate.API, 2, new SaslAuthenticate.Request(proof));
        var metadata = client.send(Metadata.API, 12, BROKERS);
        assertThat(verdict.get().errorCode()).isEqualTo(outcome);
        if (outcome == ErrorCode.NONE) {
            assertThat(metadata.get().brokers()).hasSize(1);
        } else {
            assertThat(client.isClosedByBroker()).isTrue();
        }
    }

    @Test
    void unknownUserIsChallengedLikeAnyOther() {
        var salts = new ArrayList<String>();
        for (String user : List.of("nobody", "nobody", USER)) {
            reconnect(Door.SASL_PLAINTEXT);
            handshake(1, SCRAM);
            salts.add(new String(authenticate("n,,n=" + user + ",r=x").authBytes(), UTF_8).split(",", 2)[1]);
        }
        assertThat(salts.get(0)).isEqualTo(salts.get(1)).hasSameSizeAs(salts.get(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\0nobody\0", "bob\0alice\0alices-secret", "\0alice\0alices-secret\0"})
    void oddPlainTokenIsRefused(String token) {
        handshake(1, "PLAIN");
        assertThat(authenticate(token).errorCode()).isEqualTo(ErrorCode.SASL_AUTHENTICATION_FAILED);
        assertThat(client.isClosedByBroker()).isTrue();
    }

    @Test
    void nothingButApiVersionsIsServedBeforeTheLoginEnds() {
        assertThat(client.call(ApiVersions.API, 0, ApiVersions.Request.DEFAULT).apiKeys())
                .isNotEmpty();
        client.send(Metadata.API, 12, BROKERS);
        assertThat(client.isClosedByBroker()).isTrue();
        Secured.awaitLogged(client.address() + ": it sent API key 3 without logging in");

        reconnect(Door.SASL_PLAINTEXT);
        handshake(1, SCRAM);
        authenticate("n,,n=" + USER + ",r=" + NONCE);
        client.send(Metadata.API, 12, BROKERS);
        assertThat(client.isClosedByBroker()).isTrue();
    }

    @Test
    void largeFrameOrLargeCountBeforeTheLoginEndsTheConnection() {
        client.write(ByteBuffer.allocate(4).putInt(524_289).array());
        assertThat(client.isClosedByBroker()).isTrue();

        reconnect(Door.SASL_PLAINTEXT);
        handshake(1, "PLAIN");
        client.write(HexFormat.of().parseHex("0000000e" + "0024" + "0001" + "00000002" + "ffff" + "7fffff00"));
        assertThat(client.isClosedByBroker()).isTrue();
        Secured.awaitLogged(client.address() + ": its login is malformed");
    }

    @Test
    void otherMechanismIsAnsweredWithThoseThatThereAre() {
        var refusal = client.call(SaslHandshake.API, new SaslHandshake.Request("GSSAPI"));
        assertThat(refusal.errorCode()).isEqualTo(ErrorCode.UNSUPPORTED_SASL_MECHANISM);
        assertThat(refusal.mechanisms()).containsExactly("PLAIN", SCRAM, "SCRAM-SHA-512");
        assertThat(client.isClosedByBroker()).isTrue();
    }

    @Test
    void loginIsRenewedOnlyForTheSameUser() {
        reconnect(Door.BRIEF);
        for (int i = 0; i < 2; i++) {
            handshake(1, "PLAIN");
            assertThat(authenticate("\0" + USER + "\0" + PASSWORD).sessionLifetimeMs())
                    .isEqualTo(Secured.BRIEF_LOGIN_MS);
        }
        handshake(1, "PLAIN");
        assertThat(authenticate("\0bob\0bobs").errorMessage()).contains("can't change its user");
        assertThat(client.isClosedByBroker()).isTrue();
    }

    private void reconnect(Door door) {
        client.close();
        client = connect(door);
    }

    private void handshake(int version, String mechanism) {
        assertThat(client.call(SaslHandshake.API, version, new SaslHandshake.Request(mechanism))
                        .errorCode())
                .isEqualTo(ErrorCode.NONE);
    }

    private SaslAuthenticate.Response authenticate(String token) {
        return client.call(SaslAuthenticate.API, new SaslAuthenticate.Request(token.getBytes(UTF_8)));
    }

    private String bare(String token) {
        client.write(framed(token));
        return new String(client.readFrame(), UTF_8);
    }

    private static byte[] framed(String token) {
        byte[] bytes = token.getBytes(UTF_8);
        return ByteBuffer.allocate(4 + bytes.length)
                .putInt(bytes.length)
                .put(bytes)
                .array();
    }

    private void assertIsServed() {
        assertThat(client.call(Metadata.API, BROKERS).brokers()).hasSize(1);
    }

    private static String proof(String challenge, String header, String beforeNonce, String password) throws Exception {
        var kafka = new ScramFormatter(ScramMechanism.SCRAM_SHA_256);
        String[] parts = challenge.split(",");
        byte[] key = kafka.clientKey(kafka.saltedPassword(
                password, Base64.getDecoder().decode(parts[1].substring(2)), Integer.parseInt(parts[2].substring(2))));
        String answer = "c=" + header + ",r=" + beforeNonce + parts[0].substring(2);
        String transcript = "n=" + USER + ",r=" + NONCE + "," + challenge + "," + answer;
        byte[] signature = kafka.hmac(kafka.storedKey(key), transcript.getBytes(UTF_8));
        return answer + ",p=" + Base64.getEncoder().encodeToString(ScramFormatter.xor(key, signature));
    }
}
