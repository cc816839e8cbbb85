package spool.config;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import spool.config.ConfigEntry.Source;
import spool.config.ConfigEntry.Value;

/** A node's settings by where they were set, strongest first. The first two are changed while it runs. */
record Layers(Map<String, String> ofBroker, Map<String, String> ofCluster, Map<String, String> ofFile) {
    Map<String, String> merged() {
        if (ofBroker.isEmpty() && ofCluster.isEmpty()) return ofFile;
        var merged = new TreeMap<>(ofFile);
        merged.putAll(ofCluster);
        merged.putAll(ofBroker);
        return merged;
    }

    /** The one in force comes first. */
    List<Value> valuesOf(String name) {
        return Stream.of(
                        new Value(name, ofBroker.get(name), Source.DYNAMIC_BROKER),
                        new Value(name, ofCluster.get(name), Source.DYNAMIC_DEFAULT_BROKER),
                        new Value(name, ofFile.get(name), Source.STATIC_BROKER))
                .filter(value -> value.text() != null)
                .toList();
    }
}
