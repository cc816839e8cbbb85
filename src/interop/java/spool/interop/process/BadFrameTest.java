package spool.interop.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.harness.Child;
import spool.harness.Cluster;
import spool.harness.Product;
import spool.interop.Batches;
import spool.interop.RawClient;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Produce;

/** Against a broker with so little memory that believing one claimed length would end it. */
class BadFrameTest {
    private static Cluster cluster;
    private static Topic topic;

    @BeforeAll
    static void start() {
        cluster = Cluster.of(Product.spool("-Xmx64m", "-XX:MaxDirectMemorySize=64m"))
                .start();
        topic = Topic.create(cluster.broker(), "bystander", 1);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    /** A frame is its size, API key, version, correlation id and client id, and then the body. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
        a size over the limit,   7fffffff,                                        2147483647
        a negative size,         ffffffff,                                        4294967295
        an HTTP request,         47455420 2f204854 54502f31 2e310d0a 0d0a,        1195725856
        an empty frame,          00000000,                                        bytes
        half a header,           00000003 000300,                                 bytes
        a client id cut short,   0000000b 0003 0001 00000001 7fff 61,             32767
        an unknown API,          0000000d 0309 0000 00000001 0003 626f62,         777.*bob|bob.*777
        an unknown version,      0000000d 0003 0063 00000001 0003 626f62,         99.*bob|bob.*99
        a forged log line,       0000000d 0309 0000 00000001 0003 610a62,         777
        no body,                 0000000a 0003 0001 00000001 0000,                bytes
        a huge array,            0000000e 0003 0001 00000001 0000 7fffffff,       2147483647
        a null that can't be,    00000010 0003 0001 00000001 0000 00000001 ffff,  null
        an endless varint,       00000011 0003 0009 00000001 0000 00 ffffffffffff, varint
        """)
    void closesItsConnectionAloneWithOneLineInTheLog(String fault, String hex, String expectedPattern) {
        Child process = cluster.broker().process();
        try (var bystander = new RawClient(cluster.broker());
                var offender = new RawClient(cluster.broker())) {
            List<String> before = process.output().lines().toList();

            offender.write(HexFormat.of().parseHex(hex.replace(" ", "")));

            assertThat(offender.isClosedByBroker()).as(fault).isTrue();
            assertIsServed(bystander);
            assertThat(process.output().lines().filter(line -> !before.contains(line)))
                    .singleElement()
                    .asString()
                    .contains(offender.address())
                    .containsPattern(expectedPattern);
        }
    }

    @Test
    void fiftyFramesThatAnnounceNinetyMegabytesEachHinderNobody() {
        List<RawClient> boasters =
                Stream.generate(() -> new RawClient(cluster.broker())).limit(50).toList();
        try (var bystander = new RawClient(cluster.broker())) {
            boasters.forEach(boaster ->
                    boaster.write(ByteBuffer.allocate(5000).putInt(90_000_000).array()));
            assertIsServed(bystander);

            boasters.forEach(RawClient::close);
            assertIsServed(bystander);
        }
    }

    private static void assertIsServed(RawClient client) {
        var request = topic.produceRequest(0, Batches.of("x".repeat(500_000)).bytes());
        assertThat(Topic.only(client.call(Produce.API, request)).errorCode()).isEqualTo(ErrorCode.NONE);
    }
}
