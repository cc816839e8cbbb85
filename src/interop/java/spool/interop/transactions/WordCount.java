package spool.interop.transactions;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Produced;

/** A Kafka Streams application with a repartition and a state store. With no cache, it puts out every count. */
public final class WordCount {
    private WordCount() {}

    /** @param arguments the brokers, and a directory for its state */
    public static void main(String[] arguments) {
        var settings = new Properties();
        settings.putAll(Map.of(
                "application.id", "word-count",
                "bootstrap.servers", arguments[0],
                "state.dir", arguments[1],
                "processing.guarantee", "exactly_once_v2",
                "statestore.cache.max.bytes", "0",
                "group.instance.id", "only"));
        var builder = new StreamsBuilder();
        builder.stream("lines", Consumed.with(Serdes.String(), Serdes.String()))
                .flatMapValues(line -> List.of(line.split(" ")))
                .groupBy((key, word) -> word, Grouped.with(Serdes.String(), Serdes.String()))
                .count()
                .toStream()
                .mapValues(count -> Long.toString(count))
                .to("counts", Produced.with(Serdes.String(), Serdes.String()));
        start(new KafkaStreams(builder.build(), settings));
    }

    private static void start(KafkaStreams streams) {
        streams.setUncaughtExceptionHandler(failure -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
            return null;
        });
        streams.start();
    }
}
