package spool.interop.requests;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import spool.interop.Brokers;
import spool.interop.RawClient;
import spool.protocol.Api;
import spool.protocol.ApiVersions;

/** Gives each test one connection to the shared broker. */
abstract class SharedConnection {
    final RawClient client = new RawClient(Brokers.shared());

    @AfterEach
    void disconnect() {
        client.close();
    }

    /** Up to the highest. */
    static int[] versionsFrom(int lowest, Api<?, ?> api) {
        return IntStream.rangeClosed(lowest, api.highestVersion()).toArray();
    }

    /** From the lowest that the broker advertises, which for Kafka 4 is often above Spool's. */
    int[] versionsOf(Api<?, ?> api) {
        return versionsFrom(advertised().get(api.key()).minVersion(), api);
    }

    Map<Integer, ApiVersions.VersionRange> advertised() {
        return client.call(ApiVersions.API, 0, ApiVersions.Request.DEFAULT).apiKeys().stream()
                .collect(Collectors.toMap(ApiVersions.VersionRange::apiKey, range -> range));
    }
}
